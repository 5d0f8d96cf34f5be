// Most doubles in a kernel of floats come from a literal without its `f`. Clang has folded that
// into a constant without a place, so this looks for it in the text of the line.
#include "codegen/air/passes.h"
#include "support/map.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_DOUBLE "Metal has no double"

enum { MAX_FLOAT_DIGITS = 9 };

// Doubles that are computed from each other.
typedef struct {
  Values values;
  Map seen;
} Web;

static void join_web(Web *web, Value value) {
  if (!LLVMIsAConstant(value) && map_add(&web->seen, value)) {
    PUSH(web->values, value);
  }
}

static Values web_around(Value instruction) {
  Web web = {0};
  join_web(&web, instruction);
  for (size_t i = 0; i < web.values.count; i++) {
    Value value = web.values.items[i];
    for (unsigned k = 0; LLVMIsAInstruction(value) && k < operand_count(value); k++) {
      if (is_double(LLVMTypeOf(LLVMGetOperand(value, k)))) {
        join_web(&web, LLVMGetOperand(value, k));
      }
    }
    if (is_double(LLVMTypeOf(value))) {
      FOR_EACH_USE (use, value) {
        join_web(&web, LLVMGetUser(use));
      }
    }
  }
  return web.values;
}

// Only an object of type double can be passed in, or kept in memory.
static bool is_declared_double(Value value) {
  return LLVMIsAArgument(value) || LLVMIsALoadInst(value) || LLVMIsAStoreInst(value);
}

// A constant that a phi chooses beside a computed double is most often a variable's first value.
static Value constant_in(Value instruction) {
  Value constant = NULL;
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    Value operand = LLVMGetOperand(instruction, i);
    if (LLVMIsAConstantFP(operand) && is_double(LLVMTypeOf(operand))) {
      constant = constant ? constant : operand;
    } else if (LLVMIsAPHINode(instruction) && !LLVMIsACastInst(operand)) {
      return NULL;
    }
  }
  return constant;
}

static bool continues_word(char character) {
  return isalnum((unsigned char)character) || character == '_' || character == '.';
}

// The literal of type double with that value which is nearest to a column, or null.
static const char *find_literal(const char *line, unsigned column, double number, size_t *length) {
  const char *nearest = NULL;
  for (const char *start = line; *start; start++) {
    if ((!isdigit((unsigned char)*start) && *start != '.') ||
        (start > line && continues_word(start[-1]))) {
      continue;
    }
    char *end = NULL;
    bool is_match = strtod(start, &end) == number && end > start && !continues_word(*end);
    bool is_real = strcspn(start, starts_with(start, "0x") ? "pP" : ".eE") < (size_t)(end - start);
    if (is_match && is_real &&
        (!nearest || labs(start - line - column) < labs(nearest - line - column))) {
      nearest = start;
      *length = (size_t)(end - start);
    }
  }
  return nearest;
}

// With the fewest digits that give the same float.
static const char *spell_as_float(double number) {
  const char *digits = "";
  for (int count = 1; count <= MAX_FLOAT_DIGITS; count++) {
    digits = format("%.*g", count, number);
    if (strtof(digits, NULL) == (float)number) {
      break;
    }
  }
  return format("%s%sf", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static Refusal blame_constant(Value user) {
  LLVMBool is_inexact = false;
  double number = fabs(LLVMConstRealGetDouble(constant_in(user), &is_inexact));
  if (number != 0 && !isnormal((float)number)) {
    return (Refusal){.reason =
                         NO_DOUBLE ", and a constant here is one that no float can stand for"};
  }
  Location place = location_of(user);
  const char *line = source_line_at(place);
  size_t length = 0;
  const char *literal = find_literal(line, place.column, number, &length);
  if (literal) {
    const char *text = copy_string(literal, length);
    return (Refusal){format(NO_DOUBLE ", and the literal %s is one; write %sf", text, text), user,
                     (unsigned)(literal - line) + 1};
  }
  return (Refusal){.reason = format(NO_DOUBLE
                                    ", and a constant here is one; write %s, or cast it to float",
                                    spell_as_float(number)),
                   .instruction = LLVMGetDebugLocLine(user) > 0 ? user : NULL};
}

Refusal air_refuse_double(LLVMValueRef instruction) {
  Values web = web_around(instruction);
  Value with_constant = NULL;
  FOR_EACH (value, web) {
    if (is_declared_double(*value)) {
      return (Refusal){.reason = NO_DOUBLE};
    }
    with_constant = !with_constant && constant_in(*value) ? *value : with_constant;
  }
  if (with_constant) {
    return blame_constant(with_constant);
  }
  FOR_EACH (value, web) {
    if (LLVMIsACallInst(*value) && !calls_own_function(*value)) {
      return (Refusal){.reason =
                           NO_DOUBLE ", and this function computes in double; give it a float",
                       .instruction = *value};
    }
  }
  return (Refusal){.reason = NO_DOUBLE};
}
