# make && ./cufft
include $(shell pkg-config --print-errors --variable=makefile gpucc)

CUDA_PATH ?= /usr/local/cuda
GPUCC_FLAGS += --target=ptx
CPPFLAGS += $(GPUCC_CFLAGS)
main.o: private CPPFLAGS += -isystem $(CUDA_PATH)/include
CUDA_LIBS = -L$(CUDA_PATH)/lib64 -Wl,-rpath,$(CUDA_PATH)/lib64 -lcufft -lcudart

cufft: main.o kernels.o
	$(CC) $(LDFLAGS) $^ $(GPUCC_LIBS) $(CUDA_LIBS) -lm -o $@

main.o: kernels.h
$(call gpucc_kernels,kernels.o,kernels.c)

.PHONY: clean
clean:
	rm -f cufft main.o $(GPUCC_OUTPUTS)
