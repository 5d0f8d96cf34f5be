// Finds the arguments that must be multiples of a power of two for accesses to be wide, and assumes
// just those. An access can be widened over the lanes of a thread, over the rounds of an inner
// loop, or with its neighbours in a struct.
#include "ir/bridge.h"
#include "ir/emit.h"
#include "ir/pointers.h"
#include "ir/polynomial.h"
#include "ir/rewriting.h"
#include "ir/variants/draft.h"

typedef struct {
  int64_t offset;
  unsigned multiple;
} Demand;

typedef ARRAY(Demand) Demands;

typedef struct {
  Value instruction;
  Polynomial address;
} Access;

typedef struct {
  Draft *draft;
  Algebra algebra;
  ARRAY(Access) accesses;
  Demands demands;
} Search;

static Value factor_of(const Search *search, const Term *term, unsigned index) {
  return search->algebra.atoms.items[term->factors[index]].value;
}

static unsigned power_of_two_in(uint64_t number) {
  return alignment_after(WIDEST_ACCESS, number);
}

static unsigned demanded_of(const Demands *demands, int64_t offset) {
  unsigned multiple = 1;
  FOR_EACH (demand, *demands) {
    multiple = demand->offset == offset ? larger(multiple, demand->multiple) : multiple;
  }
  return multiple;
}

// LLVM makes `(x << 1) & 6` of `x % 4 * 2`, which hides the factor.
static unsigned known_multiple(const Search *search, Value factor) {
  if (!factor || LLVMGetInstructionOpcode(factor) != LLVMAnd) {
    return 1;
  }
  unsigned zeros = llvm_known_trailing_zeros(factor, first_instruction(search->draft->function));
  return 1U << smaller(zeros, __builtin_ctz(WIDEST_ACCESS));
}

// Returns whether the term is then a multiple of `width`.
static bool demand_of_term(const Search *search, Demands *demands, const Term *term,
                           unsigned width) {
  const Draft *draft = search->draft;
  unsigned multiple = power_of_two_in(term->coefficient);
  int64_t candidate = -1;
  for (unsigned i = 0; i < term->degree && multiple < width; i++) {
    Value factor = factor_of(search, term, i);
    if (LLVMValueIsBasicBlock(factor)) {
      continue;
    }
    int64_t offset = argument_offset(draft, factor);
    multiple *= offset >= 0 ? demanded_of(demands, offset) : known_multiple(search, factor);
    if (offset > candidate && (is_pointer(factor) || draft->plan.aligns_strides)) {
      candidate = offset;
    }
  }
  if (multiple < width && candidate >= 0) {
    PUSH(*demands, (Demand){candidate, demanded_of(demands, candidate) * width / multiple});
  }
  return multiple >= width || candidate >= 0;
}

// All terms but `step` must be multiples. Those with fewer factors leave less choice, and go first.
static bool demand_width(Search *search, const Access *access, const Term *step, unsigned width) {
  Demands demands = {0};
  FOR_EACH (demand, search->demands) {
    PUSH(demands, *demand);
  }
  for (unsigned degree = 1; degree <= MAX_DEGREE; degree++) {
    FOR_EACH (term, access->address.terms) {
      if (term != step && term->degree == degree &&
          !demand_of_term(search, &demands, term, width)) {
        return false;
      }
    }
  }
  search->demands = demands;
  return true;
}

// How an access would be widened over a term, and by how many of its steps.
static Widening widening_over(const Search *search, const Access *access, const Term *term,
                              unsigned *steps) {
  const Draft *draft = search->draft;
  Value factor = factor_of(search, term, 0);
  for (unsigned axis = 0; term->degree == 1 && axis < MERGED_AXES; axis++) {
    if (draft->is_adjacent[axis] && reads_index(factor, THREAD_INDEX, axis)) {
      *steps = draft->plan.factors[axis];
      return WIDE_ALONG_X << axis;
    }
  }
  bool is_own_loop = factor == LLVMBasicBlockAsValue(LLVMGetInstructionParent(access->instruction));
  *steps = term->degree == 1 && is_own_loop ? ROUNDS_TOGETHER : 1;
  return WIDE_BY_ITSELF;
}

static bool are_alike(const Access *one, const Access *other) {
  return LLVMGetInstructionOpcode(one->instruction) ==
             LLVMGetInstructionOpcode(other->instruction) &&
         have_same_terms(&one->address, &other->address);
}

// The widest aligned piece that an access shares with others of its kind. It raises `alignment` to
// the greatest of theirs.
static unsigned width_with_neighbours(const Search *search, const Access *access,
                                      unsigned *alignment) {
  unsigned width = 0;
  FOR_EACH (other, search->accesses) {
    uint64_t differing = other->address.constant ^ access->address.constant;
    if (differing > 0 && differing < WIDEST_ACCESS && are_alike(access, other)) {
      *alignment = larger(*alignment, LLVMGetAlignment(other->instruction));
      width = larger(width, 2U << (31 - __builtin_clz((unsigned)differing)));
    }
  }
  return width;
}

// Whether an access and others of its kind touch all bytes from one step to the next.
static bool fills_stride(const Search *search, const Access *access, uint64_t stride) {
  if (stride > WIDEST_ACCESS) {
    return false;
  }
  unsigned touched = 0;
  FOR_EACH (other, search->accesses) {
    size_t size = are_alike(access, other) ? llvm_accessed_bytes(other->instruction) : 0;
    for (size_t i = 0; i < size; i++) {
      touched |= 1U << ((other->address.constant + i) % stride);
    }
  }
  return touched == (1U << stride) - 1;
}

static Widening widen(Search *search, const Access *access) {
  unsigned present = LLVMGetAlignment(access->instruction);
  unsigned size = (unsigned)llvm_accessed_bytes(access->instruction);
  unsigned beside = width_with_neighbours(search, access, &present);
  if (present >= WIDEST_ACCESS && larger(size, beside) >= WIDEST_ACCESS) {
    return WIDE_ALREADY;
  }
  Widening found =
      beside > present && demand_width(search, access, NULL, beside) ? WIDE_BY_ITSELF : 0;
  FOR_EACH (term, access->address.terms) {
    unsigned steps = 1;
    Widening widening = widening_over(search, access, term, &steps);
    unsigned width = power_of_two_in(term->coefficient * steps);
    if (steps > 1 && width > present && fills_stride(search, access, term->coefficient) &&
        demand_width(search, access, term, width)) {
      found |= widening;
    }
  }
  return found;
}

static bool is_argument_access(const Draft *draft, Value instruction) {
  if ((!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction)) ||
      llvm_is_atomic(instruction) || llvm_is_volatile(instruction)) {
    return false;
  }
  Origins origins = origins_of(accessed_address(instruction));
  return origins.count == 1 && argument_offset(draft, origins.items[0]) >= 0;
}

// Masking off bits that are zero tells LLVM so.
static void assume_multiple(Value value, unsigned multiple, Value place) {
  build_before(place);
  Value masked = emit_with_constant(LLVMAnd, value, -(int64_t)multiple);
  LLVMReplaceAllUsesWith(value, masked);
  LLVMSetOperand(masked, 0, value);
}

static void assume_of_parameter(const Draft *draft, unsigned index, unsigned multiple) {
  Value parameter = LLVMGetParam(draft->function, index);
  if (is_pointer(parameter)) {
    LLVMSetParamAlignment(parameter, multiple);
  } else {
    assume_multiple(parameter, multiple, after_stack_objects(draft->function));
  }
}

static void assume_of_member(Value load, unsigned multiple) {
  if (is_pointer(load)) {
    LLVMMetadataRef alignment = LLVMValueAsMetadata(constant_i64(multiple));
    LLVMSetMetadata(load, metadata_kind("align"), metadata_list(&alignment, 1));
  } else if (is_integer(LLVMTypeOf(load))) {
    assume_multiple(load, multiple, LLVMGetNextInstruction(load));
  }
}

static void assume_demands(Draft *draft, const Demands *demands) {
  FOR_EACH (demand, *demands) {
    if (demand->multiple == demanded_of(demands, demand->offset)) {
      add_condition(&draft->conditions, FATBIN_ARGUMENT_MULTIPLE, (uint64_t)demand->offset,
                    demand->multiple);
    }
  }
  for (unsigned i = 0; i < LLVMCountParams(draft->function); i++) {
    unsigned multiple =
        demanded_of(demands, argument_offset(draft, LLVMGetParam(draft->function, i)));
    if (multiple > 1) {
      assume_of_parameter(draft, i, multiple);
    }
  }
  FOR_EACH_INSTRUCTION (instruction, draft->function) {
    unsigned multiple = demanded_of(demands, argument_offset(draft, instruction));
    if (multiple > 1) {
      assume_of_member(instruction, multiple);
    }
  }
}

void assume_alignment(Draft *draft) {
  // The search for neighbours takes quadratic time.
  enum { MAX_ACCESSES = 1024 };
  Search search = {.draft = draft,
                   .algebra = {.function = draft->function, .is_approximate = true}};
  FOR_EACH_INSTRUCTION (instruction, draft->function) {
    if (search.accesses.count < MAX_ACCESSES && is_argument_access(draft, instruction)) {
      PUSH(search.accesses,
           (Access){instruction, polynomial_of(&search.algebra, accessed_address(instruction))});
    }
  }
  FOR_EACH (access, search.accesses) {
    Widening widening = widen(&search, access);
    map_set(&draft->widenings, access->instruction, widening);
    draft->widening |= widening & ~WIDE_ALREADY;
  }
  assume_demands(draft, &search.demands);
}
