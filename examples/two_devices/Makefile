# make && ./two_devices
include $(shell pkg-config --print-errors --variable=makefile gpucc)

CPPFLAGS += $(GPUCC_CFLAGS)

two_devices: main.o kernels.o
	$(CC) $(LDFLAGS) $^ $(GPUCC_LIBS) -pthread -o $@

main.o: kernels.h
$(call gpucc_kernels,kernels.o,kernels.c)

.PHONY: clean
clean:
	rm -f two_devices main.o $(GPUCC_OUTPUTS)
