// NVTX, through which NVIDIA's profilers hear of ranges. Since version 3 it has no library: each
// client opens the tool's, and offers it tables of slots to fill with its functions. The names and
// values are those of nvtx3/nvtxDetail/nvtxTypes.h, and tests/runtime/nvtx_header.c compares them.
#ifndef RUNTIME_PROFILE_NVTX_H
#define RUNTIME_PROFILE_NVTX_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_CONSTANTS(X)                                                                          \
  X(NVTX_VERSION, 3)                                                                               \
  X(NVTX_ETID_CALLBACKS, 1)                                                                        \
  X(NVTX_ETID_VERSIONINFO, 3)                                                                      \
  X(NVTX_CB_MODULE_CORE, 1)                                                                        \
  X(NVTX_CB_MODULE_CUDA, 2)                                                                        \
  X(NVTX_CB_MODULE_OPENCL, 3)                                                                      \
  X(NVTX_CB_MODULE_CUDART, 4)                                                                      \
  X(NVTX_CB_MODULE_CORE2, 5)                                                                       \
  X(NVTX_CB_MODULE_SYNC, 6)                                                                        \
  X(NVTX_CB_MODULE_SIZE, 7)                                                                        \
  X(NVTX_CBID_CORE_RangePushA, 9)                                                                  \
  X(NVTX_CBID_CORE_RangePop, 11)                                                                   \
  X(NVTX_CBID_CORE_SIZE, 16)                                                                       \
  X(NVTX_CBID_CUDA_SIZE, 9)                                                                        \
  X(NVTX_CBID_OPENCL_SIZE, 15)                                                                     \
  X(NVTX_CBID_CUDART_SIZE, 7)                                                                      \
  X(NVTX_CBID_CORE2_SIZE, 16)                                                                      \
  X(NVTX_CBID_SYNC_SIZE, 7)

#ifndef NVTX_VERSION // NVIDIA's header has its own
#define NVTX_ENUMERATOR(name, value) name = (value),
enum { NVTX_CONSTANTS(NVTX_ENUMERATOR) };
#endif

typedef void (*NvtxSlot)(void);
typedef int (*NvtxInitialize)(const void *(*get_export_table)(uint32_t));

typedef struct {
  size_t struct_size;
  int (*GetModuleFunctionTable)(unsigned module, NvtxSlot ***table, unsigned *size);
} NvtxCallbacks;

typedef struct {
  size_t struct_size;
  uint32_t version, reserved0;
  void (*SetInjectionNvtxVersion)(uint32_t version);
} NvtxVersionInfo;

// Either may be null.
typedef struct {
  int (*push)(const char *name);
  int (*pop)(void);
} NvtxTool;

// Starts the tool that NVTX_INJECTION64_PATH names, if any. Call it once.
NvtxTool nvtx_attach(void);

#endif
