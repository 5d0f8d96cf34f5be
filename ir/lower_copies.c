// Turns memcpy, memmove and memset into loads and stores, as wide as the alignment allows. LLVM's
// own expansion takes its width from the target, and goes byte by byte for most.
#include "ir/bridge.h"
#include "ir/emit.h"
#include "ir/passes.h"
#include "ir/rewriting.h"

enum { WIDEST_BYTES = 16, MAX_UNROLLED_ACCESSES = 16 };

typedef struct {
  Value to, length;
  Value from;    // a pointer, or the byte to fill with
  unsigned step; // the widest access that the alignment allows
  bool is_fill, may_overlap, is_volatile;
} Copy;

static LLVMTypeRef chunk_type(unsigned bytes) {
  return bytes == WIDEST_BYTES ? LLVMVectorType(integer_type(32), WIDEST_BYTES / sizeof(uint32_t))
                               : integer_type(bytes * BYTE_BITS);
}

static Value repeat_byte(Value byte, LLVMTypeRef type) {
  if (is_integer(type)) {
    return emit_with_constant(LLVMMul, emit_resize(byte, type, false), UINT64_MAX / UINT8_MAX);
  }
  Value element = repeat_byte(byte, LLVMGetElementType(type));
  Value vector = LLVMConstNull(type);
  for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
    vector = LLVMBuildInsertElement(the_builder(), vector, element, constant_i32(i), "");
  }
  return vector;
}

static Value describe_access(const Copy *copy, Value access, unsigned bytes) {
  LLVMSetAlignment(access, bytes);
  LLVMSetVolatile(access, copy->is_volatile);
  return access;
}

static Value read_chunk(const Copy *copy, Value offset, unsigned bytes) {
  if (copy->is_fill) {
    return repeat_byte(copy->from, chunk_type(bytes));
  }
  Value address = build_byte_offset(the_builder(), copy->from, offset);
  return describe_access(copy, LLVMBuildLoad2(the_builder(), chunk_type(bytes), address, ""),
                         bytes);
}

static void write_chunk(const Copy *copy, Value offset, Value chunk) {
  Value address = build_byte_offset(the_builder(), copy->to, offset);
  describe_access(copy, LLVMBuildStore(the_builder(), chunk, address), bits_of(chunk) / BYTE_BITS);
}

// Everything is read before anything is written, so the two ranges may overlap.
static void copy_unrolled(const Copy *copy, uint64_t length) {
  Values chunks = {0};
  uint64_t offset = 0;
  for (unsigned bytes = copy->step; bytes > 0; bytes /= 2) {
    for (; length - offset >= bytes; offset += bytes) {
      PUSH(chunks, read_chunk(copy, constant_i64(offset), bytes));
    }
  }
  offset = 0;
  FOR_EACH (chunk, chunks) {
    write_chunk(copy, constant_i64(offset), *chunk);
    offset += bits_of(*chunk) / BYTE_BITS;
  }
}

static Value address_for_comparison(const Copy *copy, Value pointer) {
  if (LLVMTypeOf(copy->to) != LLVMTypeOf(copy->from)) {
    pointer = emit_cast(LLVMAddrSpaceCast, pointer, pointer_type());
  }
  return emit_cast(LLVMPtrToInt, pointer, integer_type(WORD_BITS));
}

// A move to a higher address starts from the end.
static Value offset_of_turn(const Copy *copy, Value done, Value next) {
  if (!copy->may_overlap) {
    return done;
  }
  Value to = address_for_comparison(copy, copy->to);
  Value is_upward = emit_compare(LLVMIntUGT, to, address_for_comparison(copy, copy->from));
  return emit_select(is_upward, emit_binary(LLVMSub, copy->length, next), done);
}

static void copy_in_loop(const Copy *copy, Value place) {
  unsigned zeros = llvm_known_trailing_zeros(copy->length, place);
  unsigned bytes = zeros < WORD_BITS ? alignment_after(copy->step, 1ULL << zeros) : copy->step;
  LLVMBasicBlockRef before = LLVMGetInstructionParent(place);
  LLVMBasicBlockRef after = llvm_split_block_before(place, "copied");
  LLVMBasicBlockRef loop = LLVMInsertBasicBlockInContext(llvm_context(), after, "copy");
  Value jump = LLVMGetBasicBlockTerminator(before);
  LLVMBuilderRef builder = build_before(jump);
  Value is_empty = emit_compare_with(LLVMIntEQ, copy->length, 0);
  replace_instruction(jump, LLVMBuildCondBr(builder, is_empty, after, loop));

  LLVMPositionBuilderAtEnd(builder, loop);
  Value done = LLVMBuildPhi(builder, integer_type(WORD_BITS), "");
  Value next = emit_with_constant(LLVMAdd, done, bytes);
  LLVMAddIncoming(done, (Value[]){constant_i64(0), next}, (LLVMBasicBlockRef[]){before, loop}, 2);
  Value offset = offset_of_turn(copy, done, next);
  write_chunk(copy, offset, read_chunk(copy, offset, bytes));
  LLVMBuildCondBr(builder, emit_compare(LLVMIntULT, next, copy->length), loop, after);
}

static void lower_copy(Value call) {
  build_before(call);
  Copy copy = {.to = LLVMGetOperand(call, 0),
               .from = LLVMGetOperand(call, 1),
               .length = emit_resize(LLVMGetOperand(call, 2), integer_type(WORD_BITS), false),
               .step = alignment_after(WIDEST_BYTES, parameter_alignment(call, 0)),
               .is_fill = LLVMIsAMemSetInst(call),
               .may_overlap = LLVMIsAMemMoveInst(call),
               .is_volatile = llvm_is_volatile(call)};
  if (!copy.is_fill) {
    copy.step = alignment_after(copy.step, parameter_alignment(call, 1));
  }
  if (LLVMIsAConstantInt(copy.length) &&
      LLVMConstIntGetZExtValue(copy.length) / copy.step <= MAX_UNROLLED_ACCESSES) {
    copy_unrolled(&copy, LLVMConstIntGetZExtValue(copy.length));
  } else {
    copy_in_loop(&copy, call);
  }
  LLVMInstructionEraseFromParent(call);
}

void lower_copies(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (LLVMIsAMemIntrinsic(instruction)) {
        lower_copy(instruction);
      }
    }
  }
}
