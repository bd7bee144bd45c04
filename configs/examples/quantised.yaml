# A matrix of 4-bit weights in blocks of 32, times a vector. A size counts rows.
sizes: [61, 1024]
params: {cols: 4096, group: 64}
workload:
  source: quantised.cl
  defines: {GROUP: group}
  structs:
    block: {scale: half, bits: "uchar[16]"}
  let:
    blocks: cols // 32  # in a row
    # What each block adds to its row.
    part:
      count: size * blocks
      is: >-
        w[i].scale * sum(j, 16, ((w[i].bits[j] & 15) - 8) * x[i % blocks * 32 + j] +
                                ((w[i].bits[j] >> 4) - 8) * x[i % blocks * 32 + j + 16])
  buffers:
    w: {type: block, count: size * blocks, init: {scale: {random: [0.5, 2]}, bits: random}}
    x: {type: float, count: cols, init: {random: [-1, 1]}}
    # Terms of up to 16 cancel, so the error goes by them and not by the sum.
    y: {type: float, count: size, expect: "sum(b, blocks, part[i * blocks + b])", absolute: 1e-3}
  steps:
    - {launch: multiply, args: [w, x, y, blocks], global: size * group, local: group}
  work: {bytes: length(w) * sizeof(block), items: 2 * size * cols, unit: FLOP}
