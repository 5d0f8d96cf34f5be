// A page has the code of every variant for every target, which is far too much as plain text.
#include "driver/report/report.h"

#include <zlib.h>

enum { GROUP_BYTES = 3, GROUP_DIGITS = 4, DIGIT_BITS = 6 };

static void print_base64(const unsigned char *bytes, size_t size, Text *text) {
  static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t start = 0; start < size; start += GROUP_BYTES) {
    unsigned group = 0;
    for (size_t i = start; i < start + GROUP_BYTES; i++) {
      group = group << 8 | (i < size ? bytes[i] : 0);
    }
    char digits[] = "====";
    for (size_t i = 0; i < GROUP_DIGITS && i <= size - start; i++) {
      digits[i] = DIGITS[(group >> DIGIT_BITS * (GROUP_DIGITS - 1 - i)) % (1U << DIGIT_BITS)];
    }
    text_append(text, digits, GROUP_DIGITS);
  }
}

bool pack_json(const Text *json, Text *packed) {
  uLongf size = compressBound(json->size);
  unsigned char *bytes = NEW(unsigned char, size);
  int status = compress(bytes, &size, (const Bytef *)json->bytes, json->size);
  if (status != Z_OK) {
    return report_error(NOWHERE, "cannot compress the report: %s", zError(status));
  }
  print_base64(bytes, size, packed);
  return true;
}
