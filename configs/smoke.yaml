# Does every device work at all? Takes seconds.
defaults:
  device: all
  iterations: 3
  timeout: 1m
jobs:
  # The other variants are long, and some compilers take minutes over them.
  - {plugin: merklize, size: 2^12, params: {variant: per_level}}
  - {plugin: scan, size: 100_003}
  - {plugin: dot_prod, size: 100_003}
  - {plugin: transmission, size: 1MiB}
