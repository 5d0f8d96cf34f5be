// For the operands of inline PTX, and so only for that target. Part of language.h.
#ifndef GPUCC_DEVICE_PTX_H
#define GPUCC_DEVICE_PTX_H

// An editor parses kernels for the host, which does not know PTX's constraints.
#if __has_attribute(__gpucc_kernel__)
#define __GPUCC_CONVERT_ADDRESS(form, to, from) __asm__(form ".u64 %0, %1;" : "=l"(to) : "l"(from))
#else
#define __GPUCC_CONVERT_ADDRESS(form, to, from) to = (__typeof__(to))from
#endif

#define __GPUCC_CONVERT_ADDRESSES(space)                                                           \
  __GPUCC_FUNCTION size_t __GPUCC_NAME(__cvta_generic_to_##space)(const void *pointer) {           \
    size_t address;                                                                                \
    __GPUCC_CONVERT_ADDRESS("cvta.to." #space, address, pointer);                                  \
    return address;                                                                                \
  }                                                                                                \
  __GPUCC_FUNCTION void *__GPUCC_NAME(__cvta_##space##_to_generic)(size_t address) {               \
    void *pointer;                                                                                 \
    __GPUCC_CONVERT_ADDRESS("cvta." #space, pointer, address);                                     \
    return pointer;                                                                                \
  }
__GPUCC_CONVERT_ADDRESSES(global)
__GPUCC_CONVERT_ADDRESSES(shared)

#endif
