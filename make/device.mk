# The back ends' libraries of device code, as bitcode.

# Left alone, Clang would take the PTX version from whatever CUDA toolkit it finds.
DEVICE_LANGUAGE := --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx78 -std=gnu23 \
  -ffreestanding -nogpulib -nostdlibinc -fconvergent-functions -I. -Iinclude
DEVICE_CC = $(LLVM_BIN)/clang $(DEVICE_LANGUAGE) $(WARNINGS) -O2 -fomit-frame-pointer -emit-llvm -c
DEVICE_HEADERS := $(wildcard include/gpucc/device/builtins.h include/gpucc/device/*.def \
  codegen/*/device/*.h) fatbin/cpu_image.h
DEVICE_SOURCES := $(call sources,codegen/device codegen/ptx/device codegen/cpu/device)
# codegen/device/NAME.c becomes NAME.bc, and codegen/BACKEND/device/NAME.c becomes BACKEND-NAME.bc.
DEVICE_LIBRARIES := $(patsubst %.c,$(BUILD)/lib/gpucc/%.bc,$(subst /,-,$(subst device/,,$(subst \
  codegen/,,$(DEVICE_SOURCES)))))

$(BUILD)/lib/gpucc/maths.bc: codegen/device/maths.c $(DEVICE_HEADERS)
	$(call SAY,BITCODE) $(DEVICE_CC) -Xclang -mlink-builtin-bitcode -Xclang $(LIBCLC) $< -o $@

# These are inlined whole, and optimised only then, for the real target.
INLINED_BITCODE = $(DEVICE_CC) -Xclang -disable-llvm-passes $< -o $@ && \
  $(LLVM_BIN)/opt -passes=forceattrs,sroa -force-attribute=alwaysinline $@ -o $@

$(BUILD)/lib/gpucc/%.bc: codegen/device/%.c $(DEVICE_HEADERS)
	$(call SAY,BITCODE) $(INLINED_BITCODE)

$(BUILD)/lib/gpucc/ptx-%.bc: codegen/ptx/device/%.c $(DEVICE_HEADERS)
	$(call SAY,BITCODE) $(INLINED_BITCODE)

$(BUILD)/lib/gpucc/cpu-%.bc: codegen/cpu/device/%.c $(DEVICE_HEADERS)
	$(call SAY,BITCODE) $(INLINED_BITCODE)
