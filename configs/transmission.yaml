# Host copy, upload, device copy and download: from latency at 4 KiB to bandwidth at 256 MiB.
plugin: transmission
sizes: [4KiB, 64KiB, 1MiB, 8MiB, 64MiB, 256MiB]
params:
  host_memory: [pageable, pinned, mapped]
