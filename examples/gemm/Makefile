# make && ./gemm 4096 4096 4096 relu
include $(shell pkg-config --print-errors --variable=makefile gpucc)

CPPFLAGS += $(GPUCC_CFLAGS)
CFLAGS += -O2 -Wno-psabi

gemm: main.o launch.o kernels.o hopper.o
	$(CC) $(LDFLAGS) $^ $(GPUCC_LIBS) -ldl -lm -o $@

main.o launch.o: launch.h problem.h
launch.o: kernels.h hopper.h
$(call gpucc_kernels,kernels.o,kernels.c)
$(call gpucc_kernels,hopper.o,hopper.c)
hopper.o: GPUCC_FLAGS += --target=ptx:sm_90a

.PHONY: clean
clean:
	rm -f gemm main.o launch.o $(GPUCC_OUTPUTS)
