// Integers and addresses as sums of products, so that `(y + 1) * n + x` and `y * n + x + n` are
// seen to be the same, and `a[4 * i + 1]` to be next to `a[4 * i]`.
#ifndef IR_POLYNOMIAL_H
#define IR_POLYNOMIAL_H

#include "ir/llvm.h"
#include "support/map.h"

enum { MAX_DEGREE = 5 };

typedef struct {
  uint64_t coefficient;
  unsigned degree;
  unsigned factors[MAX_DEGREE]; // the numbers of atoms, in order
} Term;

typedef struct {
  ARRAY(Term) terms; // in order, and all with factors
  uint64_t constant;
} Polynomial;

typedef enum { READ_WRAPPING, READ_SIGNED, READ_UNSIGNED, READING_COUNT } Reading;

// What cannot be taken apart: a value, or a sum that wraps at `bits` and is then extended.
typedef struct {
  LLVMValueRef value;
  Polynomial sum;
  unsigned bits;
  Reading reading;
  unsigned trailing_zeros;
  bool is_linear; // it is a loop's variable, and `sum` stands for it in estimates
} Atom;

// The polynomials of one function, which must not change meanwhile.
typedef struct {
  LLVMValueRef function;
  // For estimates: nothing is taken to wrap, and a loop's variable is its start plus its step times
  // an atom, whose value is the loop's header.
  bool is_approximate;
  ARRAY(Atom) atoms;
  ARRAY(Polynomial) known;
  Map atom_numbers, known_numbers[READING_COUNT];
} Algebra;

// It holds wherever the value is not poison. An address has its base pointer for a term.
Polynomial polynomial_of(Algebra *algebra, LLVMValueRef value);

// What it would be if a value, which it must not have to a power, were one less.
Polynomial polynomial_one_step_back(const Algebra *algebra, const Polynomial *polynomial,
                                    LLVMValueRef value);

// Whether two differ only in their constants.
bool have_same_terms(const Polynomial *left, const Polynomial *right);

// Each gives how many of the lowest bits are sure to be zero. The second leaves out the constant.
unsigned trailing_zeros_of_term(const Algebra *algebra, const Term *term);
unsigned trailing_zeros_of_terms(const Algebra *algebra, const Polynomial *polynomial);

// Has accesses whose addresses differ by a constant say so, and gives them the alignment that their
// addresses have. LLVM then makes repeated loads once, and neighbouring accesses together.
void relate_addresses(LLVMValueRef function);

#endif
