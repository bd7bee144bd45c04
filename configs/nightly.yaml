# Every plugin, build and device. Set min_devices to the machine's count, so that a card that has
# fallen off the bus is noticed.
defaults:
  device: all
  min_devices: 1
  build: [source, spirv]
  timeout: 5m

jobs:
  - plugin: merklize
    sizes: [2^12, 2^16, 2^20, 2^22, 2^24]

  - plugin: scan
    sizes: [2^12, 2^16, 2^20, 2^24, 2^26]
    params: {type: [f32, u32]}
    include:
      - {size: 1_000_003, params: {type: f64, mode: exclusive}}

  - plugin: dot_prod
    sizes: [2^12, 2^16, 2^20, 2^24, 2^26]
    include:
      - {size: 1_000_003, params: {type: f64}}

  - plugin: transmission
    sizes: [4KiB, 256KiB, 8MiB, 256MiB]
    params: {host_memory: [pageable, pinned, mapped]}
    # The build changes only the copy kernel.
    exclude:
      - {build: spirv, params: {host_memory: [pageable, mapped]}}
