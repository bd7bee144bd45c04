# A sort in place, in nested loops. An odd factor shuffles the keys 0 to size - 1.
sizes: 2^12..2^16             # powers of two
workload:
  source: sort.cl
  buffers:
    keys: {type: uint, count: size, init: (i * 40503 + 11) % size, expect: i}
  steps:
    - for: stage
      count: log2(size)
      do:
        - for: pass
          count: stage + 1
          do:
            - {launch: order_pairs, args: [keys, 2 << stage, 1 << stage - pass], global: size / 2}
  work: {items: size, unit: keys}
