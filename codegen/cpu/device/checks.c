// How a kernel that is built with --check reaches the runtime's checks.
#include "codegen/cpu/device/thread.h"

// Functions that are not inlined have no Thread. Every worker stores the same pointer here.
static const CpuChecks *checks;

void gpucc_cpu_check_block(const CpuChecks *runtime, const CpuObjects *objects, uint64_t block) {
  checks = runtime;
  checks->start_block(objects, block);
}

void gpucc_cpu_check_access(const CpuSite *site, const void *base, const void *address,
                            uint64_t size) {
  checks->access(site, base, address, size);
}

void gpucc_cpu_check_reach(const CpuSite *site) {
  checks->reach(site);
}
