// Lets a profiler attach, as NVIDIA's header does. It gets all of the slots that it may expect,
// though only two are ever called.
#include "runtime/profile/nvtx.h"

#include "runtime/library.h"
#include "runtime/output.h"
#include "runtime/settings.h"

#include <dlfcn.h>

#define PATH_VARIABLE "NVTX_INJECTION64_PATH"

enum { MAX_SLOTS = NVTX_CBID_CORE_SIZE };

static const unsigned SLOT_COUNTS[NVTX_CB_MODULE_SIZE] = {
    [NVTX_CB_MODULE_CORE] = NVTX_CBID_CORE_SIZE,
    [NVTX_CB_MODULE_CUDA] = NVTX_CBID_CUDA_SIZE,
    [NVTX_CB_MODULE_OPENCL] = NVTX_CBID_OPENCL_SIZE,
    [NVTX_CB_MODULE_CUDART] = NVTX_CBID_CUDART_SIZE,
    [NVTX_CB_MODULE_CORE2] = NVTX_CBID_CORE2_SIZE,
    [NVTX_CB_MODULE_SYNC] = NVTX_CBID_SYNC_SIZE,
};

static NvtxSlot slots[NVTX_CB_MODULE_SIZE][MAX_SLOTS];

// Each begins and ends with null.
static NvtxSlot *tables[NVTX_CB_MODULE_SIZE][MAX_SLOTS + 1];

static int get_function_table(unsigned module, NvtxSlot ***table, unsigned *size) {
  if (module >= NVTX_CB_MODULE_SIZE || SLOT_COUNTS[module] == 0) {
    return 0;
  }
  for (unsigned i = 1; i < SLOT_COUNTS[module]; i++) {
    tables[module][i] = &slots[module][i];
  }
  if (table) {
    *table = tables[module];
  }
  if (size) {
    *size = SLOT_COUNTS[module];
  }
  return 1;
}

static void ignore_version(uint32_t version) {
  (void)version;
}

static const void *get_export_table(uint32_t which) {
  static const NvtxCallbacks CALLBACKS = {sizeof CALLBACKS, get_function_table};
  static const NvtxVersionInfo VERSION = {sizeof VERSION, NVTX_VERSION, 0, ignore_version};
  switch (which) {
  case NVTX_ETID_CALLBACKS:
    return &CALLBACKS;
  case NVTX_ETID_VERSIONINFO:
    return &VERSION;
  default:
    return NULL;
  }
}

// The tool keeps the addresses of the tables.
static NvtxTool start_tool(NvtxInitialize initialize) {
  library_pin_runtime();
  if (!initialize(get_export_table)) {
    return (NvtxTool){0};
  }
  const NvtxSlot *core = slots[NVTX_CB_MODULE_CORE];
  return (NvtxTool){(int (*)(const char *))core[NVTX_CBID_CORE_RangePushA],
                    (int (*)(void))core[NVTX_CBID_CORE_RangePop]};
}

NvtxTool nvtx_attach(void) {
  const char *path = trusted_setting(PATH_VARIABLE);
  if (!path || !*path) {
    return (NvtxTool){0};
  }
  void *library = dlopen(path, RTLD_LAZY);
  void *initialize = library ? dlsym(library, "InitializeInjectionNvtx2") : NULL;
  if (initialize) {
    return start_tool((NvtxInitialize)initialize);
  }
  output_message("gpucc: ranges do not reach the tool in " PATH_VARIABLE ": %s\n", dlerror());
  if (library) {
    dlclose(library);
  }
  return (NvtxTool){0};
}
