# gpucc-extract.
