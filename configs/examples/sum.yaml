# A reduction in two launches, with local memory. Integers make the check exact.
sizes: [1000, 2^20]
params: {block: [64, 256], groups: 256}
workload:
  source: sum.cl
  buffers:
    values: {type: uint, count: size, init: {random: [1, 99]}}
    totals: {type: uint, count: groups}
    total: {type: uint, count: 1, expect: "sum(k, size, values[k])"}
  steps:
    - launch: sum
      args: [values, totals, {local: block * sizeof(uint)}, size]
      global: groups * block
      local: block
    - launch: sum
      args: [totals, total, {local: block * sizeof(uint)}, groups]
      global: block
      local: block
  work: {bytes: 4 * size, items: size}
