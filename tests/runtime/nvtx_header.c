// The runtime's own declarations agree with NVIDIA's header.
// REQUIRES: cuda-toolkit
// RUN: %cc -I%root -DWITH_NVTX_H -isystem %toolkit/include -fsyntax-only %s
#ifdef WITH_NVTX_H
#include <nvtx3/nvToolsExt.h>
#endif

#include "runtime/profile/nvtx.h"

#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name);
NVTX_CONSTANTS(SAME_VALUE)

#ifdef WITH_NVTX_H
#define SAME_TYPE(ours, theirs) _Static_assert(__builtin_types_compatible_p(ours, theirs), #ours);
#define TYPE_OF(Struct, member) __typeof__(((Struct *)0)->member)
#define SAME_MEMBER(Ours, Theirs, member)                                                          \
  SAME_TYPE(TYPE_OF(Ours, member), TYPE_OF(Theirs, member))                                        \
  _Static_assert(offsetof(Ours, member) == offsetof(Theirs, member) &&                             \
                     sizeof(Ours) == sizeof(Theirs),                                               \
                 #member);

SAME_TYPE(NvtxInitialize, NvtxInitializeInjectionNvtxFunc_t)
SAME_TYPE(TYPE_OF(NvtxTool, push), nvtxRangePushA_impl_fntype)
SAME_TYPE(TYPE_OF(NvtxTool, pop), nvtxRangePop_impl_fntype)
SAME_MEMBER(NvtxCallbacks, NvtxExportTableCallbacks, struct_size)
SAME_MEMBER(NvtxCallbacks, NvtxExportTableCallbacks, GetModuleFunctionTable)
SAME_MEMBER(NvtxVersionInfo, NvtxExportTableVersionInfo, struct_size)
SAME_MEMBER(NvtxVersionInfo, NvtxExportTableVersionInfo, version)
SAME_MEMBER(NvtxVersionInfo, NvtxExportTableVersionInfo, SetInjectionNvtxVersion)
#endif
