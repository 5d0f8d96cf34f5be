// Reads LLVM's table of AMD's processors.
#include "codegen/amdgcn/processors.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/TargetParser.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

void amdgcn_list_processors(AmdProcessors *processors) {
  SmallVector<StringRef> names;
  AMDGPU::fillValidArchListAMDGCN(names);
  for (StringRef name : names) {
    AMDGPU::GPUKind kind = AMDGPU::parseArchAMDGCN(name);
    if (name == AMDGPU::getArchNameAMDGCN(kind)) {
      AmdProcessor processor = {copy_string(name.str().c_str(), name.size()),
                                AMDGPU::getIsaVersion(name).Major,
                                kind >= AMDGPU::GK_AMDGCN_GENERIC_FIRST,
                                (AMDGPU::getArchAttrAMDGCN(kind) & AMDGPU::FEATURE_WAVE32) != 0};
      PUSH(*processors, processor);
    }
  }
}

bool amdgcn_has_feature(const char *processor, const char *feature) {
  StringMap<bool> features;
  AMDGPU::fillAMDGPUFeatureMap(processor, Triple("amdgcn-amd-amdhsa"), features);
  return features.lookup(feature);
}
