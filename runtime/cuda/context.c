// Switches CUDA contexts, and turns the driver's results into statuses and messages.
#include "runtime/cuda/context.h"

#include "runtime/error.h"

CudaResult cuda_context(const Device *device, CudaContext *context) {
  CudaDevice *state = device->state;
  *context = atomic_load_explicit(&state->context, memory_order_acquire);
  if (*context) {
    return CUDA_SUCCESS;
  }
  // Threads that race here get the same context, which is never released.
  CudaResult result = cuda.cuDevicePrimaryCtxRetain(context, state->handle);
  if (result == CUDA_SUCCESS) {
    atomic_store_explicit(&state->context, *context, memory_order_release);
  }
  return result;
}

CudaResult cuda_enter(const Device *device, CudaContext *displaced) {
  *displaced = NULL;
  CudaContext context = NULL;
  CudaContext current = NULL;
  CudaResult result = cuda_context(device, &context);
  result = result == CUDA_SUCCESS ? cuda.cuCtxGetCurrent(&current) : result;
  if (result != CUDA_SUCCESS || current == context) {
    return result;
  }
  *displaced = current;
  return cuda.cuCtxSetCurrent(context);
}

static bool is_kernel_fault(CudaResult result) {
  switch (result) {
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_LAUNCH_TIMEOUT:
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
    return true;
  default:
    return false;
  }
}

gpucc_status cuda_leave(const Device *device, CudaContext displaced, CudaResult result) {
  if (displaced) {
    cuda.cuCtxSetCurrent(displaced);
  }
  if (result == CUDA_SUCCESS) {
    return GPUCC_OK;
  }
  if (is_kernel_fault(result)) {
    CudaDevice *state = device->state;
    return suspects_blame(&state->suspects, 1, device, cuda_result_text(result));
  }
  error_set("%s (CUDA error %u)", cuda_result_text(result), result);
  switch (result) {
  case CUDA_ERROR_OUT_OF_MEMORY:
    return GPUCC_ERROR_OUT_OF_MEMORY;
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    return GPUCC_ERROR_LAUNCH_SIZE;
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_NO_BINARY_FOR_GPU:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    return GPUCC_ERROR_NO_IMAGE;
  default:
    return GPUCC_ERROR_SYSTEM;
  }
}

CudaResult cuda_wait(const Device *device, void *queue) {
  CudaDevice *state = device->state;
  uint64_t epoch = suspects_begin_wait(&state->suspects);
  CudaResult result =
      queue == ALL_QUEUES ? cuda.cuCtxSynchronize() : cuda.cuStreamSynchronize(queue);
  if (result == CUDA_SUCCESS && (queue == ALL_QUEUES || !state->has_streams)) {
    suspects_acquit(&state->suspects, epoch);
  }
  return result;
}
