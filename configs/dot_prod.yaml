# A dot product, beside a plain loop on the host. `runner plugins dot_prod` lists the parameters.
plugin: dot_prod
sizes: [2^16, 2^20, 2^24, 2^26]
