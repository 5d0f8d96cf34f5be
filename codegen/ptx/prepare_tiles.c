// Chooses the library for tiles, and settles which loads can be ldmatrix. A test at run time would
// do, but its branches would keep ptxas from mixing the loads with the products.
#include "codegen/ptx/device/tiles/ampere.h"
#include "codegen/ptx/passes.h"
#include "codegen/tiles.h"
#include "ir/emit.h"
#include "ir/pointers.h"
#include "ir/rewriting.h"
#include "support/map.h"

#include <gpucc/device/constants.h>

// LLVM's own analysis looks only a few operations deep, and gives up on pointers in loops.
static bool is_multiple(Value offset, unsigned factor, Value user) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(offset);
  return llvm_known_trailing_zeros(offset, user) >= (unsigned)__builtin_ctz(factor) ||
         ((opcode == LLVMAdd || opcode == LLVMSub) &&
          is_multiple(LLVMGetOperand(offset, 0), factor, user) &&
          is_multiple(LLVMGetOperand(offset, 1), factor, user));
}

static bool is_aligned_and_shared(Value pointer, Value load, Map *seen) {
  if (!map_add(seen, pointer)) {
    return true;
  }
  switch (LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer)
                                       : LLVMGetInstructionOpcode(pointer)) {
  case LLVMGetElementPtr: {
    Value place = LLVMIsAInstruction(pointer) ? pointer : load;
    return is_multiple(llvm_build_offset(build_before(place), pointer), __GPUCC_TILE_ALIGNMENT,
                       load) &&
           is_aligned_and_shared(LLVMGetOperand(pointer, 0), load, seen);
  }
  case LLVMAddrSpaceCast:
  case LLVMPHI:
  case LLVMSelect:
    for (unsigned i = 0; i < operand_count(pointer); i++) {
      Value source = LLVMGetOperand(pointer, i);
      if (is_pointer(source) && !is_aligned_and_shared(source, load, seen)) {
        return false;
      }
    }
    return true;
  default:
    return is_shared_variable(pointer) && LLVMGetAlignment(pointer) >= __GPUCC_TILE_ALIGNMENT;
  }
}

static bool is_not_shared(Value origin) {
  return LLVMIsAArgument(origin) ? is_kernel(LLVMGetParamParent(origin))
                                 : LLVMIsAGlobalVariable(origin) && !is_shared_variable(origin);
}

static void settle_load(LLVMModuleRef module, Value load) {
  Value address = LLVMGetOperand(load, TILE_LOAD_ADDRESS);
  if (all_origins_are(address, is_not_shared)) {
    replace_instruction(load, constant_i32(false));
  } else if (is_aligned_and_shared(address, load, &(Map){0}) &&
             is_multiple(LLVMGetOperand(load, TILE_LOAD_STRIDE),
                         __GPUCC_TILE_ALIGNMENT / sizeof(uint16_t), load)) {
    LLVMSetOperand(
        load, operand_count(load) - 1,
        declare_function(module, LOAD_SHARED_TILE_SYMBOL, LLVMGetCalledFunctionType(load)));
  }
}

const char *ptx_prepare_tiles(Build *build) {
  if (ptx_capability(build->target) < FIRST_WITH_BFLOAT16) {
    return "volta";
  }
  Values loads = find_tile_loads(build->unit.module);
  FOR_EACH (load, loads) {
    settle_load(build->unit.module, *load);
  }
  return "ampere";
}
