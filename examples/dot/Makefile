# make && ./dot
include $(shell pkg-config --print-errors --variable=makefile gpucc)

CPPFLAGS += $(GPUCC_CFLAGS)

dot: main.o kernels.o
	$(CC) $(LDFLAGS) $^ $(GPUCC_LIBS) -o $@

main.o: kernels.h
$(call gpucc_kernels,kernels.o,kernels.c)

.PHONY: clean
clean:
	rm -f dot main.o $(GPUCC_OUTPUTS)
