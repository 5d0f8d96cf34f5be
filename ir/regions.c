// Gives accesses alias scopes.
//
// LLVM's `noalias` says that nothing else touches the memory while the function runs, so it would
// move accesses across a barrier, and delete stores that other threads read. Scopes say only that
// two accesses differ. Barriers and fences get none, so they still order everything.
#include "ir/regions.h"

#include "ir/bridge.h"
#include "ir/pointers.h"
#include "support/map.h"

typedef struct {
  const Regions *regions;
  LLVMMetadataRef *scopes;
  Map numbers; // of the origins' regions
} Separation;

Values addresses_used_by(LLVMValueRef instruction) {
  Values addresses = {0};
  if (accessed_address(instruction)) {
    PUSH(addresses, accessed_address(instruction));
  } else if (LLVMIsAMemIntrinsic(instruction)) {
    PUSH(addresses, LLVMGetOperand(instruction, 0));
    if (!LLVMIsAMemSetInst(instruction)) {
      PUSH(addresses, LLVMGetOperand(instruction, 1));
    }
  }
  return addresses;
}

// A pointer from anywhere else, such as memory, may be a copy of a region's.
static bool is_traceable(const Separation *separation, LLVMValueRef origin) {
  return LLVMIsAArgument(origin) || LLVMIsAAllocaInst(origin) || LLVMIsAGlobalVariable(origin) ||
         map_has(&separation->numbers, origin);
}

// The origins of all that an instruction accesses, or none if some are unknown.
static Values accessed_origins(const Separation *separation, LLVMValueRef instruction) {
  Values addresses = addresses_used_by(instruction);
  Values all = {0};
  FOR_EACH (address, addresses) {
    Origins origins = origins_of(*address);
    if (origins.count == 0) {
      return (Values){0};
    }
    FOR_EACH (origin, origins) {
      if (!is_traceable(separation, *origin)) {
        return (Values){0};
      }
      PUSH(all, *origin);
    }
  }
  return all;
}

static void add_scopes(const Separation *separation, LLVMValueRef access) {
  Values origins = accessed_origins(separation, access);
  // Programs use volatile and atomic accesses to order others, whatever they point to.
  if (origins.count == 0 || llvm_is_volatile(access) || llvm_is_atomic(access)) {
    return;
  }
  bool *is_accessed = NEW(bool, separation->regions->count);
  bool is_in_regions = true;
  bool is_constant = true;
  FOR_EACH (origin, origins) {
    size_t number = map_get(&separation->numbers, *origin);
    bool is_in_region = map_has(&separation->numbers, *origin);
    is_accessed[number] |= is_in_region;
    is_in_regions &= is_in_region;
    is_constant &= is_in_region && separation->regions->items[number].is_constant;
  }
  for (size_t i = 0; i < separation->regions->count; i++) {
    if (!is_accessed[i] || is_in_regions) {
      llvm_add_scopes(access, metadata_kind(is_accessed[i] ? "alias.scope" : "noalias"),
                      &separation->scopes[i], 1);
    }
  }
  if (is_constant && LLVMIsALoadInst(access)) {
    LLVMSetMetadata(access, metadata_kind("invariant.load"), metadata_list(NULL, 0));
  }
}

void separate_regions(LLVMValueRef function, const Regions *regions) {
  Separation separation = {.regions = regions, .scopes = NEW(LLVMMetadataRef, regions->count)};
  llvm_create_alias_scopes(llvm_context(), separation.scopes, regions->count);
  FOR_EACH (region, *regions) {
    FOR_EACH (origin, region->origins) {
      map_set(&separation.numbers, *origin, (uint64_t)(region - regions->items));
    }
  }
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (regions->count > 0) {
      add_scopes(&separation, instruction);
    }
  }
}
