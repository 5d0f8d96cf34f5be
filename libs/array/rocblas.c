// AMD's rocBLAS, which works on the calling thread's current HIP device.
#include "libs/array/blas.h"
#include "libs/array/errors.h"
#include "libs/array/rocblas_api.h"
#include "libs/array/types.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>

enum { HIP_MAJOR_UNIT = 10000000, FIRST_ROCM_WITH_ROCBLAS_5 = 7 };

#define MEMBER(Result, name, ...) Result (*name)(__VA_ARGS__);
static struct {
  ROCBLAS_FUNCTIONS(MEMBER)
  unsigned (*hipRuntimeGetVersion)(int *version);
  unsigned (*hipGetDevice)(int *ordinal);
  unsigned (*hipSetDevice)(int ordinal);
} api;

#define SYMBOL(Result, name, ...) {#name, (void **)&api.name},
static const BlasSymbol SYMBOLS[] = {ROCBLAS_FUNCTIONS(SYMBOL){0}};
static const BlasSymbol HIP_SYMBOLS[] = {SYMBOL(, hipRuntimeGetVersion) SYMBOL(, hipGetDevice)
                                             SYMBOL(, hipSetDevice){0}};

// ---- Opening ----

static gpucc_status bind_runtimes_hip(void) {
  const char *named = blas_setting("GPUCC_HIP_LIBRARY");
  void *hip = dlopen(named ? named : "libamdhip64.so.7", RTLD_NOW | RTLD_NOLOAD);
  hip = hip || named ? hip : dlopen("libamdhip64.so.6", RTLD_NOW | RTLD_NOLOAD);
  return hip ? blas_bind(hip, "HIP", HIP_SYMBOLS)
             : FAIL(GPUCC_ERROR_SYSTEM, "the HIP library that gpucc uses cannot be found");
}

// It must be of the same ROCm as HIP, so the best place is beside that.
static void *search(void) {
  int version = 0;
  api.hipRuntimeGetVersion(&version);
  const char *name =
      version / HIP_MAJOR_UNIT < FIRST_ROCM_WITH_ROCBLAS_5 ? "librocblas.so.4" : "librocblas.so.5";
  void *library = dlopen(name, RTLD_NOW | RTLD_NOLOAD);
  Dl_info hip;
  const char *slash = dladdr((void *)api.hipSetDevice, &hip) ? strrchr(hip.dli_fname, '/') : NULL;
  if (!library && slash) {
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%.*s/%s", (int)(slash - hip.dli_fname), hip.dli_fname, name);
    library = dlopen(file, RTLD_NOW);
  }
  return library ? library : dlopen(name, RTLD_NOW);
}

static gpucc_status open_library(const char *file) {
  TRY(bind_runtimes_hip());
  void *library = file ? dlopen(file, RTLD_NOW) : search();
  if (!library) {
    return FAIL(GPUCC_ERROR_SYSTEM, "%s", dlerror());
  }
  TRY(blas_bind(library, "it", SYMBOLS));
  // Two copies of HIP know nothing of each other's memory and streams.
  return dlsym(library, "hipSetDevice") == (void *)api.hipSetDevice
             ? GPUCC_OK
             : FAIL(GPUCC_ERROR_SYSTEM, "it uses another HIP library than gpucc does");
}

// ---- Calls ----

static gpucc_status enter(int device, Displaced *displaced) {
  const gpucc_device_info *info = NULL;
  TRY(gpucc_get_device_info(device, &info));
  unsigned result = api.hipGetDevice(&displaced->ordinal);
  result = result == 0 ? api.hipSetDevice(info->ordinal) : result;
  return result == 0 ? GPUCC_OK
                     : FAIL(GPUCC_ERROR_SYSTEM, "cannot make device %d current (HIP error %u)",
                            device, result);
}

static void leave(Displaced displaced) {
  api.hipSetDevice(displaced.ordinal);
}

#define CALL(function, ...) status_of(#function, api.function(__VA_ARGS__))

static gpucc_status status_of(const char *function, RocblasStatus result) {
  if (result == rocblas_status_success || result == rocblas_status_perf_degraded) {
    return GPUCC_OK;
  }
  gpucc_set_error(GPUCC_ERROR_SYSTEM, "%s failed: %s (rocBLAS status %u)", function,
                  api.rocblas_status_to_string(result), result);
  switch (result) {
  case rocblas_status_memory_error:
    return GPUCC_ERROR_OUT_OF_MEMORY;
  case rocblas_status_arch_mismatch:
  case rocblas_status_not_implemented:
    return GPUCC_ERROR_UNSUPPORTED;
  default:
    return GPUCC_ERROR_SYSTEM;
  }
}

// With atomics, a product could differ from one run to the next.
static gpucc_status create(void **handle) {
  RocblasHandle made = NULL;
  TRY(CALL(rocblas_create_handle, &made));
  gpucc_status status = CALL(rocblas_set_atomics_mode, made, rocblas_atomics_not_allowed);
  if (status != GPUCC_OK) {
    api.rocblas_destroy_handle(made);
  }
  *handle = made;
  return status;
}

static unsigned operation_of(const BlasMatrix *matrix) {
  return matrix->is_transposed ? rocblas_operation_transpose : rocblas_operation_none;
}

static gpucc_status multiply(void *handle, void *native_stream, const Gemm *gemm) {
  static const unsigned TYPES[TYPE_LIMIT] = {
      [GPUCC_HALF] = rocblas_datatype_f16_r,
      [GPUCC_BFLOAT16] = rocblas_datatype_bf16_r,
      [GPUCC_FLOAT] = rocblas_datatype_f32_r,
      [GPUCC_DOUBLE] = rocblas_datatype_f64_r,
  };
  unsigned factors = TYPES[gemm->factor_type];
  unsigned result = TYPES[gemm->result_type];
  TRY(CALL(rocblas_set_stream, handle, native_stream));
  gpucc_status status =
      CALL(rocblas_gemm_ex, handle, operation_of(&gemm->a), operation_of(&gemm->b), gemm->m,
           gemm->n, gemm->k, gemm->alpha, gemm->a.data, factors, gemm->a.leading, gemm->b.data,
           factors, gemm->b.leading, gemm->beta, gemm->c.data, result, gemm->c.leading,
           gemm->c.data, result, gemm->c.leading, TYPES[gemm->sum_type], rocblas_gemm_algo_standard,
           0, rocblas_gemm_flags_none);
  // rocBLAS looks at a handle's old stream when it gets a new one, and this may be gone by then.
  api.rocblas_set_stream(handle, NULL);
  return status;
}

const BlasVendor ROCBLAS = {
    "rocBLAS", "hip", "GPUCC_ROCBLAS_LIBRARY", open_library, enter, leave, create, multiply,
};
