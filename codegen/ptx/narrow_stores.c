// PTX lets a store take the low bits of a wider register, and LLVM 22 gives its registers no types:
//
//   mul.f32       %r4, %r1, %r3;
//   st.global.b8  [%rd2], %r4;
//
// CUDA 13.0's ptxas, and the driver's, then convert the float's value instead of taking its bits,
// which corrupts a float in a packed struct. Instruction selection makes these stores, so only the
// text shows them all. An integer conversion in between is compiled correctly, and costs nothing.
#include "codegen/ptx/passes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { HALF_BITS = 16, SINGLE_BITS = 32 };

// By LLVM's names for registers; 0 for any other operand.
static unsigned register_bits(const char *operand) {
  static const struct {
    const char *prefix;
    unsigned bits;
  } CLASSES[] = {{"%rs", 16}, {"%r", 32}, {"%rd", 64}};
  for (size_t i = 0; i < LENGTH(CLASSES); i++) {
    const char *number = after_prefix(operand, CLASSES[i].prefix);
    if (number && isdigit((unsigned char)*number)) {
      return CLASSES[i].bits;
    }
  }
  return 0;
}

// The width of each value that a line stores, or 0 if it is not a store.
static unsigned stored_bits(const char *line) {
  const char *opcode = line + strspn(line, " \t");
  if (!starts_with(opcode, "st.") || !strchr(line, ']')) {
    return 0;
  }
  const char *type = memrchr(opcode, '.', strcspn(opcode, " \t"));
  return type && type[1] == 'b' ? (unsigned)strtoul(type + 2, NULL, 10) : 0;
}

// Prints the declaration and computation of `low`, from `bits` of a register. No register is as
// small as a byte, so a byte goes in a 16-bit one.
static void print_truncation(Text *text, const char *low, const char *source, unsigned bits) {
  unsigned source_bits = register_bits(source);
  unsigned low_bits = bits > HALF_BITS ? bits : HALF_BITS;
  text_print(text, "\t.reg .b%u %s;\n\tcvt.u%u.u%u \t%s, %s;\n", low_bits, low, low_bits,
             source_bits > low_bits ? source_bits : bits, low, source);
}

// Registers of fewer than `float_bits` cannot hold a float.
static void print_store(const char *line, unsigned bits, unsigned float_bits, Text *corrected) {
  const char *values = strchr(line, ']');
  Text store = {0};
  Text truncations = {0};
  text_append(&store, line, (size_t)(values - line));
  for (const char *next = values; *next;) {
    bool is_at_risk = register_bits(next) > bits && register_bits(next) >= float_bits;
    size_t length = is_at_risk ? strcspn(next, ",;} ") : 1;
    const char *piece = copy_string(next, length);
    if (is_at_risk) {
      const char *low = format("%%low%td", next - values);
      print_truncation(&truncations, low, piece, bits);
      piece = low;
    }
    text_print(&store, "%s", piece);
    next += length;
  }
  if (truncations.size > 0) {
    text_print(corrected, "\t{\n%s%s\n\t}\n", truncations.bytes, store.bytes);
  } else {
    text_print(corrected, "%s\n", line);
  }
}

void ptx_truncate_before_narrow_stores(const char *ptx, Text *corrected) {
  Strings lines = split(ptx, '\n');
  // Masking a 16-bit register does cost an instruction, so that is left out where it is safe to.
  unsigned float_bits = strstr(ptx, "f16") ? HALF_BITS : SINGLE_BITS;
  bool is_users = false;
  FOR_EACH (line, lines) {
    is_users =
        (is_users || strstr(*line, "// begin inline asm")) && !strstr(*line, "// end inline asm");
    unsigned bits = is_users ? 0 : stored_bits(*line);
    if (bits > 0) {
      print_store(*line, bits, float_bits, corrected);
    } else {
      text_print(corrected, "%s\n", *line);
    }
  }
}
