// MTLBuffer and MTLResidencySet.
#include "tests/metal/stand_in/metal.h"

#include <string.h>
#include <sys/mman.h>

enum { STORAGE_MODE_SHARED = 0, PAGE_BYTES = 16384, RESIDENCY_ERROR = 2 };

// Linux puts nothing here, and AddressSanitizer forbids it. No address is used twice.
static uint64_t next_address = 0x1500000000;

static Buffer *create_buffer(const Gpu *gpu, size_t length, size_t options) {
  REQUIRE(length > 0 && length <= max_buffer_length(), "a buffer cannot have %zu bytes", length);
  REQUIRE(options == STORAGE_MODE_SHARED, "only shared storage is known here");
  if (is_told_to_fail()) {
    return NULL;
  }
  void *memory = mmap(NULL, length, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    return NULL;
  }
  Buffer *buffer = create_child(&BUFFER, gpu);
  buffer->range = (ExecutorRange){next_address + (uint64_t)setting("MISALIGN", 0), memory, length,
                                  EXECUTOR_READ | EXECUTOR_WRITE};
  next_address += (length / PAGE_BYTES + 2) * PAGE_BYTES;
  return buffer;
}

Word new_buffer_with_length(void *self, va_list *arguments) {
  size_t length = NEXT(size_t);
  return (Word)create_buffer(self, length, NEXT(size_t));
}

Word new_buffer_with_bytes(void *self, va_list *arguments) {
  const void *bytes = NEXT(const void *);
  size_t length = NEXT(size_t);
  Buffer *buffer = create_buffer(self, length, NEXT(size_t));
  if (buffer) {
    memcpy(buffer->range.memory, bytes, length);
  }
  return (Word)buffer;
}

METHOD(contents) {
  return (Word)((Buffer *)self)->range.memory;
}

METHOD(length) {
  return ((Buffer *)self)->range.size;
}

METHOD(owner) {
  return (Word)((Buffer *)self)->child.gpu;
}

METHOD(gpu_address) {
  return ((Buffer *)self)->range.address;
}

static void destroy_buffer(void *self) {
  Buffer *buffer = self;
  REQUIRE(buffer->users == 0, "a buffer is freed while unfinished work may use it");
  munmap(buffer->range.memory, buffer->range.size);
}

const Class BUFFER = {
    .name = "MTLBuffer",
    .bytes = sizeof(Buffer),
    .may_outlive_calls = true,
    .methods = METHODS({"contents", contents, 0}, {"length", length, 0}, {"device", owner, 0},
                       {"gpuAddress", gpu_address, 13}),
    .destroy = destroy_buffer,
};

// ---- Residency sets ----

METHOD(new_descriptor) {
  return is_told_to_fail() ? 0 : (Word)create(&RESIDENCY_DESCRIPTOR);
}

const Class RESIDENCY_DESCRIPTOR = {
    .name = "MTLResidencySetDescriptor",
    .bytes = sizeof(Object),
    .since_macos = 15,
    .class_methods = METHODS({"new", new_descriptor, 0}),
};

Word new_residency_set(void *self, va_list *arguments) {
  expect(NEXT(void *), &RESIDENCY_DESCRIPTOR);
  REQUIRE(!is_virtual(self), "a virtual GPU has no residency sets");
  return is_told_to_fail() ? fail_with(NEXT(Text **), RESIDENCY_ERROR, "No residency set today")
                           : (Word)create_child(&RESIDENCY_SET, self);
}

METHOD(add_allocation) {
  ResidencySet *set = self;
  Buffer *buffer = expect_child(NEXT(void *), &BUFFER, set->child.gpu);
  bool is_known = list_remove(&set->staged, buffer);
  list_add(&set->staged, is_known ? buffer : retain(buffer));
  return 0;
}

METHOD(remove_allocation) {
  ResidencySet *set = self;
  Buffer *buffer = expect_child(NEXT(void *), &BUFFER, set->child.gpu);
  REQUIRE(list_remove(&set->staged, buffer), "the buffer is not in the set");
  REQUIRE(buffer->users == 0, "a buffer is evicted while unfinished work may use it");
  release(buffer);
  return 0;
}

METHOD(commit) {
  ResidencySet *set = self;
  list_release(&set->committed);
  for (size_t i = 0; i < set->staged.count; i++) {
    list_add(&set->committed, retain(set->staged.items[i]));
  }
  return 0;
}

static void destroy_set(void *self) {
  ResidencySet *set = self;
  list_release(&set->staged);
  list_release(&set->committed);
}

const Class RESIDENCY_SET = {
    .name = "MTLResidencySet",
    .bytes = sizeof(ResidencySet),
    .may_outlive_calls = true,
    .methods = METHODS({"addAllocation:", add_allocation, 0},
                       {"removeAllocation:", remove_allocation, 0}, {"commit", commit, 0}),
    .destroy = destroy_set,
};
