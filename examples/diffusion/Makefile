# make && mpirun -n 2 ./diffusion2d
include $(shell pkg-config --print-errors --variable=makefile gpucc)

CFLAGS ?= -O2
CFLAGS += $(shell pkg-config --print-errors --cflags gpucc-grid)
LDLIBS += $(shell pkg-config --libs gpucc-grid) -lm

PROGRAMS := diffusion2d diffusion3d
SHARED := options.o picture.o program.o progress.o report.o

.PHONY: all clean
all: $(PROGRAMS)
$(PROGRAMS): %: %.o $(SHARED) kernels.o

$(PROGRAMS:=.o) $(SHARED): kernels.h problem.h program.h
$(call gpucc_kernels,kernels.o,kernels.c)

clean:
	rm -f $(PROGRAMS) $(PROGRAMS:=.o) $(SHARED) $(GPUCC_OUTPUTS)
