# A softmax over rows of 32,000, as a language model ends with. A size counts rows.
sizes: [1, 64]
params: {cols: 32000, group: 256}
workload:
  source: softmax.cl
  defines: {GROUP: group}
  let:
    cells: size * cols
    # Only the host has these arrays. With them, the expectation takes linear time.
    top: {count: size, is: "largest(k, cols, x[i * cols + k])"}
    total: {count: size, is: "sum(k, cols, exp(x[i * cols + k] - top[i]))"}
  buffers:
    # So wide that exp(x) overflows unless the largest value is taken off first.
    x: {type: float, count: cells, init: {normal: [0, 30]}}
    y: {type: float, count: cells, relative: 1e-4, absolute: 1e-30,
        expect: "exp(x[i] - top[i // cols]) / total[i // cols]"}
  steps:
    - {launch: softmax, args: [x, y, cols], global: size * group, local: group}
  work: {bytes: 12 * cells, items: cells, unit: values}
