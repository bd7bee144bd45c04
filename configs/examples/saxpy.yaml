sizes: 2^16..2^22
params: {a: 2.5}
workload:
  source: saxpy.cl
  buffers:
    x: {type: float, count: size, init: random}
    y: {type: float, count: size, init: random, expect: "a * x[i] + y[i]", ulps: 1}
  steps:
    - {launch: saxpy, args: [x, y, a, size], global: size, local: 256}
  work: {bytes: 12 * size, items: 2 * size, unit: FLOP}
