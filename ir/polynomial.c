// Takes integer arithmetic apart. All of it is modulo 2^64.
//
// An extension goes through an operation that promises not to wrap. Otherwise the narrow sum stays
// whole, as an atom, less any constant so small that adding it cannot carry.
#include "ir/polynomial.h"

#include "ir/emit.h"
#include "ir/rewriting.h"

#include <llvm-c/Target.h>

#include <string.h>

// These keep the time linear.
enum { MAX_TERMS = 24, MAX_DEPTH = 200 };

typedef struct {
  Algebra *algebra;
  unsigned depth;
} Expansion;

static Polynomial expand(Expansion expansion, Value value, Reading reading);

// ---- Arithmetic ----

static int compare_factors(const Term *left, const Term *right) {
  for (unsigned i = 0; i < left->degree && i < right->degree; i++) {
    if (left->factors[i] != right->factors[i]) {
      return left->factors[i] < right->factors[i] ? -1 : 1;
    }
  }
  return (int)left->degree - (int)right->degree;
}

static void add_term(Polynomial *sum, Term term) {
  size_t place = 0;
  while (place < sum->terms.count && compare_factors(&sum->terms.items[place], &term) < 0) {
    place++;
  }
  if (place == sum->terms.count || compare_factors(&sum->terms.items[place], &term) != 0) {
    PUSH(sum->terms, term);
    memmove(&sum->terms.items[place + 1], &sum->terms.items[place],
            (sum->terms.count - 1 - place) * sizeof term);
    sum->terms.items[place] = term;
  } else {
    sum->terms.items[place].coefficient += term.coefficient;
  }
  if (sum->terms.items[place].coefficient == 0) {
    memmove(&sum->terms.items[place], &sum->terms.items[place + 1],
            (--sum->terms.count - place) * sizeof term);
  }
}

static void add_multiple(Polynomial *sum, const Polynomial *addend, uint64_t factor) {
  sum->constant += addend->constant * factor;
  FOR_EACH (term, addend->terms) {
    Term scaled = *term;
    scaled.coefficient *= factor;
    add_term(sum, scaled);
  }
}

static Term multiply_terms(const Term *left, const Term *right) {
  Term product = {.coefficient = left->coefficient * right->coefficient};
  for (unsigned i = 0, j = 0; i < left->degree || j < right->degree;) {
    bool is_left = j == right->degree || (i < left->degree && left->factors[i] < right->factors[j]);
    product.factors[product.degree++] = is_left ? left->factors[i++] : right->factors[j++];
  }
  return product;
}

static bool add_product(Polynomial *sum, const Polynomial *left, const Polynomial *right) {
  Polynomial varying = {left->terms, 0};
  add_multiple(sum, right, left->constant);
  add_multiple(sum, &varying, right->constant);
  FOR_EACH (one, left->terms) {
    FOR_EACH (other, right->terms) {
      if (one->degree + other->degree > MAX_DEGREE || sum->terms.count > MAX_TERMS) {
        return false;
      }
      add_term(sum, multiply_terms(one, other));
    }
  }
  return true;
}

bool have_same_terms(const Polynomial *left, const Polynomial *right) {
  for (size_t i = 0; left->terms.count == right->terms.count && i < left->terms.count; i++) {
    if (left->terms.items[i].coefficient != right->terms.items[i].coefficient ||
        compare_factors(&left->terms.items[i], &right->terms.items[i]) != 0) {
      return false;
    }
  }
  return left->terms.count == right->terms.count;
}

static unsigned trailing_zeros_of(uint64_t number) {
  return number == 0 ? WORD_BITS : (unsigned)__builtin_ctzll(number);
}

unsigned trailing_zeros_of_term(const Algebra *algebra, const Term *term) {
  unsigned zeros = trailing_zeros_of(term->coefficient);
  for (unsigned i = 0; i < term->degree; i++) {
    zeros += algebra->atoms.items[term->factors[i]].trailing_zeros;
  }
  return zeros;
}

unsigned trailing_zeros_of_terms(const Algebra *algebra, const Polynomial *polynomial) {
  unsigned fewest = WORD_BITS;
  FOR_EACH (term, polynomial->terms) {
    fewest = smaller(fewest, trailing_zeros_of_term(algebra, term));
  }
  return fewest;
}

// ---- Atoms ----

static bool is_number(Value value) {
  return is_integer(LLVMTypeOf(value)) && bits_of(value) <= WORD_BITS;
}

static Polynomial from_atom(size_t number) {
  Polynomial polynomial = {0};
  add_term(&polynomial, (Term){.coefficient = 1, .degree = 1, .factors = {(unsigned)number}});
  return polynomial;
}

static Polynomial from_value(Algebra *algebra, Value value) {
  if (!map_has(&algebra->atom_numbers, value)) {
    map_set(&algebra->atom_numbers, value, algebra->atoms.count);
    bool is_known = !algebra->is_approximate && (is_pointer(value) || is_number(value));
    unsigned zeros =
        is_known ? llvm_known_trailing_zeros(value, first_instruction(algebra->function)) : 0;
    PUSH(algebra->atoms, (Atom){.value = value, .trailing_zeros = zeros});
  }
  return from_atom(map_get(&algebra->atom_numbers, value));
}

static uint64_t low_bits(uint64_t number, unsigned bits) {
  return bits < WORD_BITS ? number & ((UINT64_C(1) << bits) - 1) : number;
}

static Polynomial extend(Algebra *algebra, const Polynomial *narrow, unsigned bits,
                         Reading reading) {
  Atom atom = {.bits = bits, .reading = reading};
  FOR_EACH (term, narrow->terms) {
    Term wrapped = *term;
    wrapped.coefficient = low_bits(term->coefficient, bits);
    add_term(&atom.sum, wrapped);
  }
  atom.trailing_zeros = smaller(trailing_zeros_of_terms(algebra, &atom.sum), bits - 1);
  uint64_t small = low_bits(narrow->constant, atom.trailing_zeros);
  atom.sum.constant = low_bits(narrow->constant - small, bits);

  size_t number = 0;
  for (; number < algebra->atoms.count; number++) {
    const Atom *known = &algebra->atoms.items[number];
    if (known->bits == bits && known->reading == reading &&
        known->sum.constant == atom.sum.constant && have_same_terms(&known->sum, &atom.sum)) {
      break;
    }
  }
  if (number == algebra->atoms.count) {
    PUSH(algebra->atoms, atom);
  }
  Polynomial extended = from_atom(number);
  extended.constant = small;
  return extended;
}

// ---- Instructions ----

static bool has_factor(const Polynomial *polynomial, unsigned atom) {
  FOR_EACH (term, polynomial->terms) {
    for (unsigned i = 0; i < term->degree; i++) {
      if (term->factors[i] == atom) {
        return true;
      }
    }
  }
  return false;
}

// A loop's variable keeps the zeros that its start and its step both have.
static Polynomial expand_phi(Expansion expansion, Value phi) {
  Algebra *algebra = expansion.algebra;
  bool is_new = !map_has(&algebra->atom_numbers, phi);
  Polynomial self = from_value(algebra, phi);
  unsigned number = self.terms.items[0].factors[0];
  if (!is_new || LLVMCountIncoming(phi) != 2) {
    return algebra->atoms.items[number].is_linear ? algebra->atoms.items[number].sum : self;
  }
  // What is expanded now has the phi for an unknown, and must not be remembered so.
  Algebra before = *algebra;
  memset(algebra->known_numbers, 0, sizeof algebra->known_numbers);
  Polynomial parts[2] = {0};
  unsigned zeros = WORD_BITS;
  int stepping = -1;
  for (unsigned i = 0; i < 2; i++) {
    Polynomial incoming = expand(expansion, LLVMGetIncomingValue(phi, i), READ_WRAPPING);
    add_multiple(&parts[i], &incoming, 1);
    if (has_factor(&incoming, number)) {
      add_multiple(&parts[i], &self, (uint64_t)-1);
      stepping = has_factor(&parts[i], number) ? -1 : (int)i;
    }
    zeros = smaller(zeros, trailing_zeros_of_terms(algebra, &parts[i]));
    zeros = smaller(zeros, trailing_zeros_of(parts[i].constant));
  }
  memcpy(algebra->known_numbers, before.known_numbers, sizeof algebra->known_numbers);

  if (!algebra->is_approximate) {
    Atom *atom = &algebra->atoms.items[number];
    atom->trailing_zeros = larger(atom->trailing_zeros, zeros);
    return self;
  }
  Polynomial rounds = from_value(algebra, LLVMBasicBlockAsValue(LLVMGetInstructionParent(phi)));
  if (stepping < 0 || !add_product(&parts[1 - stepping], &parts[stepping], &rounds)) {
    return self;
  }
  algebra->atoms.items[number].is_linear = true;
  return algebra->atoms.items[number].sum = parts[1 - stepping];
}

static void expand_address(Expansion expansion, Value address, Polynomial *sum) {
  LLVMTargetDataRef layout =
      LLVMGetModuleDataLayout(LLVMGetGlobalParent(expansion.algebra->function));
  Polynomial base = expand(expansion, LLVMGetOperand(address, 0), READ_WRAPPING);
  add_multiple(sum, &base, 1);
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  for (unsigned i = 1; i < operand_count(address); i++) {
    Value index = LLVMGetOperand(address, i);
    if (i > 1 && is_struct(type)) {
      unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
      sum->constant += LLVMOffsetOfElement(layout, type, member);
      type = LLVMStructGetTypeAtIndex(type, member);
    } else {
      type = i > 1 ? LLVMGetElementType(type) : type;
      Polynomial count = expand(expansion, index, READ_SIGNED);
      add_multiple(sum, &count, LLVMABISizeOfType(layout, type));
    }
  }
}

static bool cannot_wrap(Value instruction, Reading reading) {
  return reading == READ_WRAPPING ||
         (reading == READ_SIGNED ? LLVMGetNSW(instruction) : LLVMGetNUW(instruction));
}

static bool expand_binary(Expansion expansion, Value value, Reading reading, Polynomial *sum) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  Value second = LLVMGetOperand(value, 1);
  if (opcode == LLVMOr ? !LLVMGetIsDisjoint(value) : !cannot_wrap(value, reading)) {
    return false;
  }
  Polynomial left = expand(expansion, LLVMGetOperand(value, 0), reading);
  Polynomial right = expand(expansion, second, reading);
  if (opcode == LLVMMul) {
    return add_product(sum, &left, &right);
  }
  if (opcode == LLVMShl) {
    add_multiple(sum, &left, UINT64_C(1) << (right.constant % WORD_BITS));
    return LLVMIsAConstantInt(second) && right.constant < bits_of(value);
  }
  add_multiple(sum, &left, 1);
  add_multiple(sum, &right, opcode == LLVMSub ? (uint64_t)-1 : 1);
  return true;
}

static bool expand_operation(Expansion expansion, Value value, Reading reading, Polynomial *sum) {
  Value first = operand_count(value) > 0 ? LLVMGetOperand(value, 0) : NULL;
  switch (LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMGetConstOpcode(value)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMOr:
    return LLVMIsAInstruction(value) && expand_binary(expansion, value, reading, sum);
  case LLVMSExt:
    *sum = expand(expansion, first, READ_SIGNED);
    return reading != READ_UNSIGNED;
  case LLVMZExt:
    *sum = expand(expansion, first, LLVMGetNNeg(value) ? READ_SIGNED : READ_UNSIGNED);
    return true;
  case LLVMTrunc:
    if (!LLVMIsAInstruction(value) || !is_number(first) || !cannot_wrap(value, reading)) {
      return false;
    }
    *sum = expand(expansion, first, reading);
    return true;
  case LLVMGetElementPtr:
    expand_address(expansion, value, sum);
    return true;
  case LLVMPHI:
    if (reading == READ_WRAPPING) {
      *sum = expand_phi(expansion, value);
    }
    return reading == READ_WRAPPING;
  default:
    return false;
  }
}

static Polynomial expand(Expansion expansion, Value value, Reading reading) {
  Algebra *algebra = expansion.algebra;
  if (!is_pointer(value) && !is_number(value)) {
    return from_value(algebra, value);
  }
  if (LLVMIsAConstantInt(value)) {
    return (Polynomial){.constant = reading == READ_UNSIGNED
                                        ? LLVMConstIntGetZExtValue(value)
                                        : (uint64_t)LLVMConstIntGetSExtValue(value)};
  }
  bool is_whole = is_pointer(value) || bits_of(value) == WORD_BITS;
  reading = is_whole || algebra->is_approximate ? READ_WRAPPING : reading;
  if (map_has(&algebra->known_numbers[reading], value)) {
    return algebra->known.items[map_get(&algebra->known_numbers[reading], value)];
  }
  Polynomial sum = {0};
  bool is_operation = LLVMIsAInstruction(value) || LLVMIsAConstantExpr(value);
  if (!is_operation || expansion.depth++ > MAX_DEPTH ||
      !expand_operation(expansion, value, reading, &sum) || sum.terms.count > MAX_TERMS) {
    sum = reading == READ_WRAPPING ? from_value(algebra, value)
                                   : expand(expansion, value, READ_WRAPPING);
    sum = reading == READ_WRAPPING ? sum : extend(algebra, &sum, bits_of(value), reading);
  }
  map_set(&algebra->known_numbers[reading], value, algebra->known.count);
  PUSH(algebra->known, sum);
  return sum;
}

Polynomial polynomial_of(Algebra *algebra, Value value) {
  return expand((Expansion){algebra, 0}, value, READ_WRAPPING);
}

Polynomial polynomial_one_step_back(const Algebra *algebra, const Polynomial *polynomial,
                                    Value value) {
  Polynomial earlier = {0};
  add_multiple(&earlier, polynomial, 1);
  FOR_EACH (term, polynomial->terms) {
    Term step = {.coefficient = -term->coefficient};
    for (unsigned i = 0; i < term->degree; i++) {
      if (algebra->atoms.items[term->factors[i]].value != value) {
        step.factors[step.degree++] = term->factors[i];
      }
    }
    if (step.degree < term->degree && step.degree > 0) {
      add_term(&earlier, step);
    } else if (step.degree == 0) {
      earlier.constant += step.coefficient;
    }
  }
  return earlier;
}
