plugin: build/vector_add.so
sizes: [1000, 2^20]
build: [source, spirv]
