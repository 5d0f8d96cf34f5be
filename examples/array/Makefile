# make && ./array
include $(shell pkg-config --print-errors --variable=makefile gpucc)

CPPFLAGS += $(GPUCC_CFLAGS)

array: main.o kernels.o
	$(CC) $(LDFLAGS) $^ -lgpucc-array $(GPUCC_LIBS) -o $@

main.o: kernels.h
$(call gpucc_kernels,kernels.o,kernels.c)

.PHONY: clean
clean:
	rm -f array main.o $(GPUCC_OUTPUTS)
