// Device memory is Intel's USM where there is that, and otherwise coarse-grained SVM. Both have
// real addresses, which OpenCL's buffers do not.
#include "runtime/opencl/memory.h"

#include "runtime/opencl/queue.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_ALLOCATION_ROOM = 64 };

// How many allocations start at or below `address`.
static size_t count_up_to(const OpenclDevice *state, const void *address) {
  size_t low = 0;
  size_t high = state->allocation_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if ((uintptr_t)state->allocations[middle] <= (uintptr_t)address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static gpucc_status make_room(OpenclDevice *state) {
  if (state->allocation_count < state->allocation_room) {
    return GPUCC_OK;
  }
  size_t room = state->allocation_room > 0 ? 2 * state->allocation_room : FIRST_ALLOCATION_ROOM;
  void **larger = (void **)realloc((void *)state->allocations, room * sizeof(void *));
  if (!larger) {
    return FAIL_HOST_MEMORY();
  }
  state->allocations = larger;
  state->allocation_room = room;
  return GPUCC_OK;
}

static void remember(OpenclDevice *state, void *start) {
  size_t index = count_up_to(state, start);
  void **place = &state->allocations[index];
  memmove((void *)(place + 1), (void *)place, (state->allocation_count++ - index) * sizeof(void *));
  *place = start;
  state->allocation_changes++;
}

static void forget(OpenclDevice *state, size_t index) {
  void **place = &state->allocations[index];
  memmove((void *)place, (void *)(place + 1), (--state->allocation_count - index) * sizeof(void *));
  state->allocation_changes++;
}

static gpucc_status allocate_svm(const OpenclDevice *state, void **start, size_t bytes,
                                 uint64_t flags) {
  *start = opencl.clSVMAlloc(state->context, CL_MEM_READ_WRITE | flags, bytes, 0);
  return *start ? GPUCC_OK : FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "clSVMAlloc gives no memory");
}

// Drivers say in several ways that they have too little.
static gpucc_status check_allocation(const char *call, ClResult result) {
  gpucc_status status = opencl_check(call, result);
  bool is_full = result == CL_OUT_OF_RESOURCES || result == CL_INVALID_BUFFER_SIZE;
  return is_full ? GPUCC_ERROR_OUT_OF_MEMORY : status;
}

static gpucc_status allocate_in_host(const OpenclDevice *state, void **start, size_t bytes) {
  ClResult result = CL_SUCCESS;
  *start = state->facts.usm.clHostMemAllocINTEL(state->context, NULL, bytes, 0, &result);
  return check_allocation("clHostMemAllocINTEL", result);
}

static gpucc_status allocate_for_both(const OpenclDevice *state, gpucc_memory_kind kind,
                                      void **start, size_t bytes) {
  const OpenclFacts *facts = &state->facts;
  if (!facts->has_usm) {
    return allocate_svm(state, start, bytes, CL_MEM_SVM_FINE_GRAIN_BUFFER);
  }
  if (kind == GPUCC_MEMORY_PINNED) {
    return allocate_in_host(state, start, bytes);
  }
  ClResult result = CL_SUCCESS;
  *start = facts->usm.clSharedMemAllocINTEL(state->context, facts->handle, NULL, bytes, 0, &result);
  return check_allocation("clSharedMemAllocINTEL", result);
}

static gpucc_status allocate_unaligned(const OpenclDevice *state, gpucc_memory_kind kind,
                                       void **start, size_t bytes) {
  const OpenclFacts *facts = &state->facts;
  bool is_large = bytes > facts->max_allocation_bytes;
  if (is_large && (!facts->is_intel_gpu || kind != GPUCC_MEMORY_DEVICE)) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "its driver allocates at most %" PRIu64 " bytes at once",
                facts->max_allocation_bytes);
  }
  if (kind != GPUCC_MEMORY_DEVICE) {
    return allocate_for_both(state, kind, start, bytes);
  }
  if (!facts->has_usm) {
    return allocate_svm(state, start, bytes, is_large ? INTEL_UNRESTRICTED_SIZE : 0);
  }
  const uint64_t unrestricted[] = {CL_MEM_FLAGS, INTEL_UNRESTRICTED_SIZE, 0};
  ClResult result = CL_SUCCESS;
  *start = facts->usm.clDeviceMemAllocINTEL(state->context, facts->handle,
                                            is_large ? unrestricted : NULL, bytes, 0, &result);
  return check_allocation("clDeviceMemAllocINTEL", result);
}

// Nothing that is queued may use it. PoCL's blocking free crashes if another thread is queuing a
// copy.
static gpucc_status free_unaligned(const OpenclDevice *state, void *start) {
  if (state->facts.has_usm) {
    return opencl_check("clMemFreeINTEL", state->facts.usm.clMemFreeINTEL(state->context, start));
  }
  opencl.clSVMFree(state->context, start);
  return GPUCC_OK;
}

// A driver may refuse to align to more than 128 bytes. Padding can cost a GPU a whole large page,
// so it is the second choice.
gpucc_status opencl_allocate(OpenclDevice *state, gpucc_memory_kind kind, void **pointer,
                             size_t bytes) {
  void *start = NULL;
  gpucc_status status = make_room(state);
  status = status == GPUCC_OK ? allocate_unaligned(state, kind, &start, bytes) : status;
  if (status == GPUCC_OK && (uintptr_t)start % ALLOCATION_ALIGNMENT != 0) {
    status = free_unaligned(state, start);
    status = status == GPUCC_OK
                 ? allocate_unaligned(state, kind, &start, bytes + ALLOCATION_ALIGNMENT)
                 : status;
  }
  if (status == GPUCC_OK) {
    remember(state, start);
    *pointer = (char *)start + -(uintptr_t)start % ALLOCATION_ALIGNMENT;
  }
  return status;
}

// Another thread may have queued a kernel to which the allocation was declared.
gpucc_status opencl_release(OpenclDevice *state, gpucc_memory_kind kind, void *pointer) {
  size_t index = count_up_to(state, pointer) - 1;
  gpucc_status status = opencl_finish_all(state);
  if (status == GPUCC_OK && kind != GPUCC_MEMORY_WRAPPED) {
    status = free_unaligned(state, state->allocations[index]);
  }
  if (status == GPUCC_OK) {
    forget(state, index);
  }
  return status;
}

gpucc_status opencl_wrap(OpenclDevice *state, void *pointer) {
  gpucc_status status = make_room(state);
  if (status == GPUCC_OK) {
    remember(state, pointer);
  }
  return status;
}

static gpucc_status map(const OpenclDevice *state, void *start, size_t bytes) {
  return OPENCL_CALL(clEnqueueSVMMap, state->queue.handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                     start, bytes, NO_EVENTS);
}

static gpucc_status allocate_mapped(OpenclDevice *state, void **start, size_t bytes) {
  gpucc_status status = allocate_svm(state, start, bytes, 0);
  if (status != GPUCC_OK) {
    return status;
  }
  status = map(state, *start, bytes);
  if (status != GPUCC_OK) {
    opencl.clSVMFree(state->context, *start);
    return status;
  }
  state->mapped_log = *start;
  state->mapped_log_bytes = bytes;
  return GPUCC_OK;
}

// A kernel is told of USM and of SVM in separate lists.
static bool has_log_of_other_kind(const OpenclDevice *state) {
  return state->mapped_log && state->facts.has_usm;
}

// Some of Intel's discrete GPUs have no atomics in the host's memory. Shared USM would do there,
// but their driver moves that from a handler of SIGSEGV, which a program may replace.
gpucc_status opencl_allocate_log(OpenclDevice *state, void **pointer, size_t bytes) {
  gpucc_status status = make_room(state);
  if (status == GPUCC_OK) {
    status = state->facts.has_host_atomics ? allocate_in_host(state, pointer, bytes)
                                           : allocate_mapped(state, pointer, bytes);
  }
  if (status != GPUCC_OK) {
    return status;
  }
  memset(*pointer, 0, bytes);
  if (!has_log_of_other_kind(state)) {
    remember(state, *pointer);
  }
  return GPUCC_OK;
}

gpucc_status opencl_give_log_to_device(OpenclDevice *state, OpenclQueue *queue) {
  if (!state->mapped_log) {
    return GPUCC_OK;
  }
  if (state->device_has_log) {
    bool is_ordered = !state->log_queue || state->log_queue == queue;
    return is_ordered ? GPUCC_OK : opencl_follow_queue(queue, state->log_queue);
  }
  gpucc_status status = OPENCL_CALL(clEnqueueSVMUnmap, queue->handle, state->mapped_log, NO_EVENTS);
  state->log_queue = queue;
  state->device_has_log = status == GPUCC_OK;
  return status;
}

gpucc_status opencl_give_log_to_host(OpenclDevice *state) {
  if (!state->device_has_log) {
    return GPUCC_OK;
  }
  gpucc_status status = map(state, state->mapped_log, state->mapped_log_bytes);
  state->device_has_log = status != GPUCC_OK;
  return status;
}

static gpucc_status declare(ClKernel kernel, uint32_t kind, void *const *starts, size_t count) {
  return OPENCL_CALL(clSetKernelExecInfo, kernel, kind, count * sizeof *starts,
                     (const void *)starts);
}

static gpucc_status allow(ClKernel kernel, uint32_t kind) {
  const uint32_t yes = CL_TRUE;
  return OPENCL_CALL(clSetKernelExecInfo, kernel, kind, sizeof yes, &yes);
}

// A kernel that uses the log is made after the log is.
static gpucc_status declare_once(const OpenclDevice *state, ClKernel kernel) {
  gpucc_status status = allow(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL);
  if (status == GPUCC_OK && state->facts.has_host_usm) {
    status = allow(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL);
  }
  if (status == GPUCC_OK && state->facts.has_shared_usm) {
    status = allow(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL);
  }
  return status == GPUCC_OK && has_log_of_other_kind(state)
             ? declare(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, &state->mapped_log, 1)
             : status;
}

gpucc_status opencl_declare_memory(const OpenclDevice *state, ClKernel kernel, uint64_t *declared) {
  const OpenclFacts *facts = &state->facts;
  gpucc_status status = facts->has_usm && *declared == 0 ? declare_once(state, kernel) : GPUCC_OK;
  // Intel's GPU driver ignores the flags for indirect access unless its compiler has seen the
  // kernel load a pointer from memory, and ours may all come from integers. It always heeds a list.
  bool needs_list = !facts->has_usm || facts->is_intel_gpu;
  if (status == GPUCC_OK && needs_list && *declared != state->allocation_changes) {
    uint32_t kind =
        facts->has_usm ? CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL : CL_KERNEL_EXEC_INFO_SVM_PTRS;
    status = declare(kernel, kind, state->allocations, state->allocation_count);
  }
  *declared = status == GPUCC_OK ? state->allocation_changes : *declared;
  return status;
}
