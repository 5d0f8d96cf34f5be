// What depends on the host's processor, and the pool of stacks.
#include "tests/metal/executor/fibre.h"

#include <fenv.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#if defined(__x86_64__)

#include <xmmintrin.h>

// The last word stands for the return address of a call of `start`.
enum { CONTEXT_WORDS = 8, START_WORD = 6, FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };

__asm__(".pushsection .text\n"
        ".globl switch_context\n"
        ".hidden switch_context\n"
        "switch_context:\n"
        "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "  mov %rsp, (%rdi)\n"
        "  mov %rsi, %rsp\n"
        "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "  ret\n"
        ".popsection");

static void flush_subnormals(void) {
  _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
}

#elif defined(__aarch64__)

enum { CONTEXT_WORDS = 20, START_WORD = 11, FLUSH_TO_ZERO = 1 << 24 };

__asm__(".pushsection .text\n"
        ".balign 4\n"
        ".globl switch_context\n"
        ".hidden switch_context\n"
        "switch_context:\n"
        "  stp x19, x20, [sp, -160]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]\n"
        "  stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]\n"
        "  stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"
        "  stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]\n"
        "  mov x2, sp; str x2, [x0]\n"
        "  mov sp, x1\n"
        "  ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]\n"
        "  ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]\n"
        "  ldp x25, x26, [sp, 48]; ldp x27, x28, [sp, 64]; ldp x29, x30, [sp, 80]\n"
        "  ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]; ldp x19, x20, [sp], 160\n"
        "  ret\n"
        ".popsection");

static void flush_subnormals(void) {
  __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)FLUSH_TO_ZERO));
}

#else
#error "The executor has no fibres for this processor."
#endif

void *create_context(char *top, void (*start)(void)) {
  uintptr_t *context = (uintptr_t *)top - CONTEXT_WORDS;
  memset(context, 0, CONTEXT_WORDS * sizeof *context);
  context[START_WORD] = (uintptr_t)start;
  return context;
}

void set_floating_point(bool flushes) {
  fesetenv(FE_DFL_ENV);
  if (flushes) {
    flush_subnormals();
  }
}

enum {

  SLAB_STACKS = 32,
  PAGE_BYTES = 4096,
  STAGGER_BYTES = 320, // keeps the tops of the stacks in different sets of the cache
};

// Stacks outlive a dispatch, because touching new pages costs more than most kernels do.
static struct {
  size_t stack_bytes, slab_count, fresh, returned_count;
  char *slabs[MAX_STACKS / SLAB_STACKS];
  char *returned[MAX_STACKS];
} pool;

void reset_stacks(size_t bytes) {
  if (bytes > pool.stack_bytes) {
    while (pool.slab_count > 0) {
      munmap(pool.slabs[--pool.slab_count], SLAB_STACKS * pool.stack_bytes);
    }
    pool.stack_bytes = (bytes / PAGE_BYTES + 1) * PAGE_BYTES + STAGGER_BYTES;
  }
  pool.fresh = pool.returned_count = 0;
}

static bool add_slab(void) {
  if (pool.fresh == MAX_STACKS) {
    return false;
  }
  size_t size = SLAB_STACKS * pool.stack_bytes;
  char *slab =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (slab == MAP_FAILED) {
    return false;
  }
  madvise(slab, size, MADV_NOHUGEPAGE);
  pool.slabs[pool.slab_count++] = slab;
  return true;
}

char *take_stack(void) {
  if (pool.returned_count > 0) {
    return pool.returned[--pool.returned_count];
  }
  if (pool.fresh == pool.slab_count * SLAB_STACKS && !add_slab()) {
    return NULL;
  }
  size_t index = pool.fresh++;
  return pool.slabs[index / SLAB_STACKS] + (index % SLAB_STACKS + 1) * pool.stack_bytes;
}

void return_stack(char *top) {
  pool.returned[pool.returned_count++] = top;
}
