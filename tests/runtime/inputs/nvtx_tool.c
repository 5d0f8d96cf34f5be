// Stands in for a profiler that attaches through NVTX, and prints all that it is shown. With
// REFUSE=1 it fills in its functions and then declines.
#include "runtime/profile/nvtx.h"
#include "tests/runtime/inputs/stand_in.h"

#include <stdio.h>

int InitializeInjectionNvtx2(const void *(*get_export_table)(uint32_t));

static _Thread_local int depth;

static int push(const char *name) {
  printf("push %s at %d\n", name, depth);
  return depth++;
}

static int pop(void) {
  printf("pop to %d\n", --depth);
  return depth;
}

static void print_module(const NvtxCallbacks *callbacks, unsigned module) {
  NvtxSlot **table = NULL;
  unsigned size = 0;
  printf("module %u: %d ", module, callbacks->GetModuleFunctionTable(module, NULL, NULL));
  if (callbacks->GetModuleFunctionTable(module, &table, &size)) {
    for (unsigned i = 0; i <= size; i++) {
      putchar(table[i] ? 's' : '-');
    }
  }
  putchar('\n');
}

int InitializeInjectionNvtx2(const void *(*get_export_table)(uint32_t)) {
  for (uint32_t which = 0; which <= NVTX_ETID_VERSIONINFO + 1; which++) {
    const size_t *size = get_export_table(which);
    printf("table %u: %zu\n", which, size ? *size : 0);
  }
  const NvtxVersionInfo *version = get_export_table(NVTX_ETID_VERSIONINFO);
  version->SetInjectionNvtxVersion(NVTX_VERSION);
  printf("version %u\n", version->version);
  const NvtxCallbacks *callbacks = get_export_table(NVTX_ETID_CALLBACKS);
  for (unsigned module = 0; module <= NVTX_CB_MODULE_SIZE; module++) {
    print_module(callbacks, module);
  }
  NvtxSlot **core = NULL;
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &core, NULL);
  *core[NVTX_CBID_CORE_RangePushA] = (NvtxSlot)push;
  *core[NVTX_CBID_CORE_RangePop] = (NvtxSlot)pop;
  return !setting("REFUSE", 0);
}
