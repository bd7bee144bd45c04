# Prefix sums. `runner plugins scan` lists the parameters.
plugin: scan
sizes: [2^16, 2^20, 2^24, 2^26]
params:
  type: [f32, u32]
