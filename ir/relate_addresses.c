// LLVM sees that two addresses are neighbours only where the source spells them much alike, and not
// at all through an unsigned index. Polynomials do.
#include "ir/bridge.h"
#include "ir/emit.h"
#include "ir/pointers.h"
#include "ir/polynomial.h"

// The first is that of the widest access. The second keeps the time linear.
enum { MAX_ALIGNMENT = 16, MAX_LEADERS_TRIED = 256 };

// The first access in a block to have some terms.
typedef struct {
  Value address;
  Polynomial polynomial;
} Leader;

typedef ARRAY(Leader) Leaders;

static const Leader *find_leader(const Leaders *leaders, const Polynomial *polynomial) {
  for (size_t i = 1; i <= leaders->count && i <= MAX_LEADERS_TRIED; i++) {
    if (have_same_terms(&leaders->items[leaders->count - i].polynomial, polynomial)) {
      return &leaders->items[leaders->count - i];
    }
  }
  return NULL;
}

static void relate(Algebra *algebra, Leaders *leaders, Value access) {
  Value address = accessed_address(access);
  Polynomial polynomial = polynomial_of(algebra, address);
  unsigned zeros =
      smaller(trailing_zeros_of_terms(algebra, &polynomial), __builtin_ctz(MAX_ALIGNMENT));
  unsigned alignment = alignment_after(1U << zeros, polynomial.constant);
  LLVMSetAlignment(access, larger(alignment, LLVMGetAlignment(access)));

  const Leader *leader = find_leader(leaders, &polynomial);
  if (!leader) {
    PUSH(*leaders, (Leader){address, polynomial});
    return;
  }
  Value distance = constant_i64(polynomial.constant - leader->polynomial.constant);
  LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0,
                 LLVMBuildInBoundsGEP2(build_before(access), integer_type(BYTE_BITS),
                                       leader->address, &distance, 1, ""));
}

void relate_addresses(Value function) {
  Algebra algebra = {.function = function};
  FOR_EACH_BLOCK (block, function) {
    Leaders leaders = {0};
    FOR_EACH_IN_BLOCK (instruction, block) {
      if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
          !llvm_is_atomic(instruction)) {
        relate(&algebra, &leaders, instruction);
      }
    }
  }
}
