# Every plugin from source and from SPIR-V; the output ends with the two side by side.
defaults:
  build: [source, spirv]
jobs:
  - {plugin: merklize, size: 2^22}
  - {plugin: scan, size: 2^24}
  - {plugin: dot_prod, size: 2^24}
  - {plugin: transmission, size: 64MiB}
