// Fuzzes the reader of fat binaries. What it accepts must come through the writer unchanged.
#include "fatbin/fatbin.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static unsigned char *encode(const Fatbin *fatbin, size_t *size) {
  unsigned char *bytes = malloc(fatbin_write(fatbin, NULL));
  REQUIRE(bytes);
  *size = fatbin_write(fatbin, bytes);
  return bytes;
}

// The first encoding drops what a later version has added.
static void write_and_read_again(const Fatbin *fatbin) {
  size_t size = 0;
  unsigned char *first = encode(fatbin, &size);
  Fatbin again;
  REQUIRE(fatbin_read(&again, first, size) == FATBIN_OK);
  REQUIRE(again.kernel_count == fatbin->kernel_count &&
          again.variant_count == fatbin->variant_count);
  size_t second_size = 0;
  unsigned char *second = encode(&again, &second_size);
  REQUIRE(second_size == size && memcmp(first, second, size) == 0);
  fatbin_release(&again);
  free(second);
  free(first);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
  void *bytes = sealed_copy(input, size);
  Fatbin fatbin;
  FatbinResult result = fatbin_read(&fatbin, bytes, size);
  if (result == FATBIN_OK) {
    REQUIRE(fatbin.size <= size);
    write_and_read_again(&fatbin);
    fatbin_release(&fatbin);
  } else {
    REQUIRE(result != FATBIN_BAD_CHECKSUM && result != FATBIN_OUT_OF_MEMORY);
    REQUIRE(strlen(fatbin_fault(&fatbin, result).text) < FATBIN_FAULT_BYTES - 1);
  }
  free(bytes);
  return 0;
}
