# A stencil in a loop. A sine wave keeps its shape and fades at a known rate.
sizes: [65, 257, 1025]        # the plate's side
params: {steps: 20, waves: 4}
workload:
  source: heat.cl
  buffers:
    now:
      type: float
      count: size^2
      init: >-
        sin(2 * pi * waves * (i % size) / (size - 1)) *
        sin(2 * pi * waves * floor(i / size) / (size - 1))
      expect: "now[i] * cos(2 * pi * waves / (size - 1))^steps"
      absolute: 1e-6
    next: {type: float, count: size^2}
  steps:
    - count: steps
      do:
        - {launch: diffuse, args: [now, next, size], global: [size, size], local: [16, 8]}
        - swap: [now, next]
  work: {bytes: 8 * size^2 * steps, items: size^2 * steps, unit: cells}
