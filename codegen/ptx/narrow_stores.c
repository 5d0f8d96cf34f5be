// PTX lets a store take the low bits of a wider register, and LLVM 22 gives its registers no types:
//
//   mul.f32       %r4, %r1, %r3;
//   st.global.b8  [%rd2], %r4;
//
// CUDA 13.0's ptxas, and the driver's, then convert the float's value instead of taking its bits,
// which corrupts a float in a packed struct. Instruction selection makes these stores, so only the
// text shows them all. An integer conversion in between is compiled correctly, and costs nothing.
#include "codegen/ptx/narrow_stores.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { HALF_BITS = 16 };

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

// No register is as small as a byte. Masking a 16-bit one does cost an instruction, so that is done
// only where it might hold a float.
static void print_store(const char *line, unsigned bits, bool has_halves, Text *corrected) {
  unsigned low_width = bits > HALF_BITS ? bits : HALF_BITS;
  const char *values = strchr(line, ']');
  Text store = {0};
  Text truncations = {0};
  text_append(&store, line, (size_t)(values - line));
  for (const char *next = values; *next; next++) {
    unsigned width = register_bits(next);
    if (width > (has_halves ? bits : low_width)) {
      size_t length = strcspn(next, ",;} ");
      const char *low = format("%%low%zu", (size_t)(next - values));
      text_print(&truncations, "\t.reg .b%u %s;\n\tcvt.u%u.u%u \t%s, %.*s;\n", low_width, low,
                 low_width, width > low_width ? width : bits, low, (int)length, next);
      text_print(&store, "%s", low);
      next += length - 1;
    } else {
      text_append(&store, next, 1);
    }
  }
  if (truncations.size > 0) {
    text_print(corrected, "\t{\n%s%s\n\t}\n", truncations.bytes, store.bytes);
  } else {
    text_print(corrected, "%s\n", line);
  }
}

void truncate_before_narrow_stores(const char *ptx, Text *corrected) {
  Strings lines = split(ptx, '\n');
  bool has_halves = strstr(ptx, "f16");
  bool is_users = false;
  FOR_EACH (line, lines) {
    is_users =
        (is_users || strstr(*line, "// begin inline asm")) && !strstr(*line, "// end inline asm");
    unsigned bits = is_users ? 0 : stored_bits(*line);
    if (bits > 0) {
      print_store(*line, bits, has_halves, corrected);
    } else {
      text_print(corrected, "%s\n", *line);
    }
  }
}
