# A BLAKE3 Merkle tree over 32-byte leaves. `runner plugins merklize` lists the parameters.
plugin: merklize
sizes: 2^20..2^25
iterations: 8

# device: auto     # auto | all | gpu | cpu | part of a name | indices, as 1:0
# build: source    # source | spirv | spirv-native
# params:
#   input: leaves.bin
#   work_group_size: 256
