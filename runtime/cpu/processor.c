// The only part of the runtime that differs between processors.
#include "runtime/cpu/processor.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifdef __x86_64__

#include <cpuid.h>
#include <xmmintrin.h>

static const unsigned BASIC_FEATURES_LEAF = 1;
static const unsigned STRUCTURED_FEATURES_LEAF = 7;
static const unsigned EXTENDED_FEATURES_LEAF = 0x80000001;
static const unsigned FIRST_BRAND_LEAF = 0x80000002;

enum { EAX, EBX, ECX, EDX, REGISTER_COUNT };
enum { BRAND_LEAVES = 3 };

// Bits of XCR0. AVX-512 has the masks, the upper halves of 16 registers, and 16 more registers.
enum { SSE_AND_AVX_STATE = 0x06, AVX512_STATE = 0xe0 };

static void query(unsigned leaf, unsigned *registers) {
  __get_cpuid_count(leaf, 0, &registers[EAX], &registers[EBX], &registers[ECX], &registers[EDX]);
}

static bool has_features(unsigned leaf, int in_register, unsigned features) {
  unsigned registers[REGISTER_COUNT] = {0};
  query(leaf, registers);
  return (registers[in_register] & features) == features;
}

static bool system_saves(unsigned state) {
  unsigned low = 0;
  unsigned high = 0;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return (low & state) == state;
}

// The features are those of the x86-64 psABI's table of micro-architecture levels.
static bool has_level_3(void) {
  return has_features(BASIC_FEATURES_LEAF, ECX,
                      bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B |
                          bit_AVX | bit_F16C | bit_FMA | bit_MOVBE | bit_OSXSAVE) &&
         has_features(STRUCTURED_FEATURES_LEAF, EBX, bit_AVX2 | bit_BMI | bit_BMI2) &&
         has_features(EXTENDED_FEATURES_LEAF, ECX, bit_LAHF_LM | bit_ABM) &&
         system_saves(SSE_AND_AVX_STATE);
}

static bool has_level_4(void) {
  return has_level_3() &&
         has_features(STRUCTURED_FEATURES_LEAF, EBX,
                      bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL) &&
         system_saves(AVX512_STATE);
}

void processor_name(char *name, size_t size) {
  unsigned brand[BRAND_LEAVES + 1][REGISTER_COUNT] = {{0}};
  for (unsigned i = 0; i < BRAND_LEAVES; i++) {
    query(FIRST_BRAND_LEAF + i, brand[i]);
  }
  const char *text = (const char *)brand;
  text += strspn(text, " ");
  size_t length = strlen(text);
  while (length > 0 && text[length - 1] == ' ') {
    length--;
  }
  snprintf(name, size, "%.*s%s", (int)length, text, length > 0 ? "" : "x86-64 processor");
}

unsigned processor_rank(const char *image_processor) {
  if (strcmp(image_processor, "x86-64-v4") == 0) {
    return has_level_4() ? 3 : 0;
  }
  if (strcmp(image_processor, "x86-64-v3") == 0) {
    return has_level_3() ? 2 : 0;
  }
  return strcmp(image_processor, "x86-64") == 0;
}

void processor_reset_floating_point(void) {
  _mm_setcsr(_MM_MASK_MASK);
}

#elif defined(__aarch64__)

void processor_name(char *name, size_t size) {
  snprintf(name, size, "AArch64 processor");
}

unsigned processor_rank(const char *image_processor) {
  return strcmp(image_processor, "aarch64") == 0;
}

void processor_reset_floating_point(void) {
  __asm__ volatile("msr fpcr, xzr");
}

#else
#error "the gpucc runtime needs an x86-64 or AArch64 processor"
#endif
