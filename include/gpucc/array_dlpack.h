/* Arrays to and from DLPack's tensors, without a copy. It needs DLPack's own header, of version 0.6
 * or later; the versioned forms need 1.0. gpucc itself is built without that, so all is inline.
 *
 * A tensor names no stream, and these functions neither wait nor order work. Before the other side
 * uses the elements, sync the stream that writes them, or make its stream wait for an event. */
#ifndef GPUCC_ARRAY_DLPACK_H
#define GPUCC_ARRAY_DLPACK_H

#include <gpucc/array.h>

#include <dlpack/dlpack.h>
#include <stdlib.h>
#include <string.h>

/* ---- The interface ---- */

/* Makes an array that owns the tensor. Its deleter is called once, after the array's last reference
 * has gone and the device's earlier work is over. After a failure the tensor is still the
 * caller's. */
static inline gpucc_status gpucc_array_from_dlpack(gpucc_array *array, DLManagedTensor *tensor);

/* Makes a tensor that holds a reference to the array's memory, until its deleter is called. Any
 * thread may do that, also after the array has been freed. A read-only array is refused. */
static inline gpucc_status gpucc_array_to_dlpack(DLManagedTensor **tensor,
                                                 const gpucc_array *array);

#ifdef DLPACK_MAJOR_VERSION
/* The same, and these carry `is_read_only` both ways. */
static inline gpucc_status gpucc_array_from_dlpack_versioned(gpucc_array *array,
                                                             DLManagedTensorVersioned *tensor);
static inline gpucc_status gpucc_array_to_dlpack_versioned(DLManagedTensorVersioned **tensor,
                                                           const gpucc_array *array);
#endif

/* The device that a tensor of this array would have. */
static inline gpucc_status gpucc_array_dlpack_device(DLDevice *device, const gpucc_array *array);

/* ---- Errors and types. Nothing from here on is for the user ---- */

#define GPUCC_DLPACK_FAIL(status, ...)                                                             \
  (gpucc_set_error(status, __VA_ARGS__), (gpucc_status)(status))
#define GPUCC_DLPACK_NULL(name) GPUCC_DLPACK_FAIL(GPUCC_ERROR_INVALID_VALUE, "'%s' is null", #name)

static inline gpucc_status gpucc_dlpack_named(const char *function, gpucc_status status) {
  return status == GPUCC_OK ? GPUCC_OK
                            : GPUCC_DLPACK_FAIL(status, "%s: %s", function, gpucc_last_error());
}

static inline DLDataType gpucc_dlpack_type_of(gpucc_type type) {
  DLDataType result = {kDLFloat, (uint8_t)(8 * gpucc_type_size(type)), 1};
  if (type == GPUCC_INT8 || type == GPUCC_INT16 || type == GPUCC_INT32 || type == GPUCC_INT64) {
    result.code = kDLInt;
  } else if (type == GPUCC_UINT8 || type == GPUCC_UINT16 || type == GPUCC_UINT32 ||
             type == GPUCC_UINT64) {
    result.code = kDLUInt;
  } else if (type == GPUCC_BFLOAT16) {
    result.code = kDLBfloat;
  }
  return result;
}

static inline gpucc_status gpucc_dlpack_find_type(gpucc_type *type, DLDataType wanted) {
  for (int candidate = GPUCC_INT8; candidate <= GPUCC_DOUBLE; candidate++) {
    DLDataType own = gpucc_dlpack_type_of((gpucc_type)candidate);
    if (own.code == wanted.code && own.bits == wanted.bits && own.lanes == wanted.lanes) {
      *type = (gpucc_type)candidate;
      return GPUCC_OK;
    }
  }
  return GPUCC_DLPACK_FAIL(GPUCC_ERROR_UNSUPPORTED,
                           "the type of 'tensor' (code %d, bits %d, lanes %d) is no gpucc_type",
                           wanted.code, wanted.bits, wanted.lanes);
}

/* ---- Devices ---- */

static inline int gpucc_dlpack_is_on(int device, const char *backend) {
  const gpucc_device_info *info = NULL;
  return gpucc_get_device_info(device, &info) == GPUCC_OK && strcmp(info->backend, backend) == 0;
}

/* Whether memory that the host can use is gpucc's own, and within its device's reach. */
static inline int gpucc_dlpack_is_own(const void *data, int *device) {
  gpucc_pointer_info memory;
  const gpucc_device_info *info = NULL;
  if (gpucc_get_pointer_info(data, &memory) != GPUCC_OK || memory.kind == GPUCC_MEMORY_UNKNOWN ||
      gpucc_get_device_info(memory.device, &info) != GPUCC_OK) {
    return 0;
  }
  *device = memory.device;
  return memory.kind == GPUCC_MEMORY_MANAGED || gpucc_dlpack_is_on(memory.device, "cpu") ||
         (memory.kind == GPUCC_MEMORY_PINNED && info->reaches_pinned_memory);
}

static inline gpucc_status gpucc_dlpack_find_ordinal(int *device, const char *backend,
                                                     int ordinal) {
  for (*device = 0; *device < gpucc_device_count(); ++*device) {
    const gpucc_device_info *info = NULL;
    if (gpucc_get_device_info(*device, &info) == GPUCC_OK && info->ordinal == ordinal &&
        strcmp(info->backend, backend) == 0) {
      return GPUCC_OK;
    }
  }
  return GPUCC_DLPACK_FAIL(GPUCC_ERROR_NO_DEVICE,
                           "'tensor' needs device %d of the back end %s, which gpucc does not list",
                           ordinal, backend);
}

static inline gpucc_status gpucc_dlpack_find_device(int *device, DLDevice wanted,
                                                    const void *data) {
  switch ((int)wanted.device_type) {
  case kDLCPU:
  case kDLCUDAHost:
  case kDLROCMHost:
    return gpucc_dlpack_is_own(data, device) ? GPUCC_OK
                                             : gpucc_dlpack_find_ordinal(device, "cpu", 0);
  case kDLCUDAManaged:
    return gpucc_dlpack_is_own(data, device)
               ? GPUCC_OK
               : gpucc_dlpack_find_ordinal(device, "cuda", wanted.device_id);
  case kDLCUDA:
    return gpucc_dlpack_find_ordinal(device, "cuda", wanted.device_id);
  case kDLROCM:
    return gpucc_dlpack_find_ordinal(device, "hip", wanted.device_id);
  default:
    return GPUCC_DLPACK_FAIL(GPUCC_ERROR_UNSUPPORTED,
                             "'tensor' is on a device of type %d, and only the memory of the host, "
                             "CUDA and ROCm can be shared",
                             (int)wanted.device_type);
  }
}

static inline gpucc_status gpucc_dlpack_device_of(DLDevice *device, const gpucc_array *array) {
  const gpucc_device_info *info = NULL;
  gpucc_pointer_info memory;
  gpucc_status status = gpucc_get_device_info(array->device, &info);
  status = status == GPUCC_OK ? gpucc_get_pointer_info(array->data, &memory) : status;
  if (status != GPUCC_OK) {
    return status;
  }
  int is_pinned = memory.kind == GPUCC_MEMORY_PINNED;
  int is_managed = memory.kind == GPUCC_MEMORY_MANAGED;
  DLDevice found = {kDLCPU, 0};
  if (gpucc_dlpack_is_on(array->device, "cuda")) {
    found.device_type = is_pinned ? kDLCUDAHost : kDLCUDA;
    found.device_type = is_managed ? kDLCUDAManaged : found.device_type;
  } else if (gpucc_dlpack_is_on(array->device, "hip")) {
    found.device_type = is_pinned ? kDLROCMHost : kDLROCM;
  } else if (!is_pinned && !is_managed && !gpucc_dlpack_is_on(array->device, "cpu")) {
    return GPUCC_DLPACK_FAIL(GPUCC_ERROR_UNSUPPORTED,
                             "'array' is on %s, where DLPack wants a buffer object and gpucc has "
                             "an address: only pinned and managed memory can be shared",
                             info->backend);
  }
  if (found.device_type == kDLCUDA || found.device_type == kDLROCM) {
    found.device_id = info->ordinal;
  }
  *device = found;
  return GPUCC_OK;
}

static inline gpucc_status gpucc_array_dlpack_device(DLDevice *device, const gpucc_array *array) {
  if (!device || !array) {
    return gpucc_dlpack_named(__func__,
                              device ? GPUCC_DLPACK_NULL(array) : GPUCC_DLPACK_NULL(device));
  }
  return gpucc_dlpack_named(__func__, gpucc_dlpack_device_of(device, array));
}

/* ---- Import ---- */

/* It leaves the lengths for gpucc_array_wrap to check. */
static inline gpucc_status gpucc_dlpack_read_layout(gpucc_array *array, const DLTensor *tensor) {
  if (tensor->ndim < 0 || tensor->ndim > GPUCC_ARRAY_MAX_RANK) {
    return GPUCC_DLPACK_FAIL(GPUCC_ERROR_INVALID_VALUE,
                             "the rank of 'tensor' is %d, and must be from 0 to %d",
                             (int)tensor->ndim, (int)GPUCC_ARRAY_MAX_RANK);
  }
  if (tensor->ndim > 0 && !tensor->shape) {
    return GPUCC_DLPACK_FAIL(GPUCC_ERROR_INVALID_VALUE, "the shape of 'tensor' is null");
  }
  if (tensor->byte_offset > UINTPTR_MAX - (uintptr_t)tensor->data) {
    return GPUCC_DLPACK_FAIL(GPUCC_ERROR_INVALID_VALUE,
                             "the byte_offset of 'tensor' leads past the last address");
  }
  uint64_t count = 1;
  int is_empty = 0;
  array->rank = tensor->ndim;
  for (int axis = array->rank - 1; axis >= 0; axis--) {
    array->shape[axis] = tensor->shape[axis];
    array->strides[axis] = tensor->strides ? tensor->strides[axis] : (int64_t)count;
    count *= (uint64_t)tensor->shape[axis];
    is_empty |= tensor->shape[axis] == 0;
  }
  array->data = tensor->data && !is_empty ? (char *)tensor->data + tensor->byte_offset : NULL;
  return GPUCC_OK;
}

static inline gpucc_status gpucc_dlpack_import(gpucc_array *array, const DLTensor *tensor,
                                               int is_read_only, void (*release)(void *),
                                               void *context) {
  gpucc_array made;
  memset(&made, 0, sizeof made);
  made.is_read_only = is_read_only;
  gpucc_status status = array ? gpucc_dlpack_read_layout(&made, tensor) : GPUCC_DLPACK_NULL(array);
  if (status == GPUCC_OK) {
    status = gpucc_dlpack_find_type(&made.type, tensor->dtype);
  }
  if (status == GPUCC_OK) {
    status = gpucc_dlpack_find_device(&made.device, tensor->device, made.data);
  }
  status = status == GPUCC_OK ? gpucc_array_wrap(&made, release, context) : status;
  if (status == GPUCC_OK) {
    *array = made;
  }
  return status;
}

static inline void gpucc_dlpack_release(void *context) {
  DLManagedTensor *tensor = (DLManagedTensor *)context;
  if (tensor->deleter) {
    tensor->deleter(tensor);
  }
}

static inline gpucc_status gpucc_array_from_dlpack(gpucc_array *array, DLManagedTensor *tensor) {
  return gpucc_dlpack_named(__func__, tensor ? gpucc_dlpack_import(array, &tensor->dl_tensor, 0,
                                                                   gpucc_dlpack_release, tensor)
                                             : GPUCC_DLPACK_NULL(tensor));
}

/* ---- Export ---- */

/* The tensor's shape and strides point into the array. */
typedef struct {
  gpucc_array array;
  DLManagedTensor plain;
#ifdef DLPACK_MAJOR_VERSION
  DLManagedTensorVersioned versioned;
#endif
} gpucc_dlpack_loan;

static inline void gpucc_dlpack_end_loan(void *context) {
  gpucc_dlpack_loan *loan = (gpucc_dlpack_loan *)context;
  gpucc_array_free(&loan->array);
  free(loan);
}

static inline void gpucc_dlpack_delete(DLManagedTensor *tensor) {
  gpucc_dlpack_end_loan(tensor->manager_ctx);
}

/* The offset stays 0, as with the large libraries, because not every consumer heeds it. */
static inline gpucc_status gpucc_dlpack_lend(gpucc_dlpack_loan **result, const gpucc_array *array) {
  if (!array) {
    return GPUCC_DLPACK_NULL(array);
  }
  gpucc_dlpack_loan *loan = (gpucc_dlpack_loan *)calloc(1, sizeof *loan);
  if (!loan) {
    return GPUCC_DLPACK_FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "the host is out of memory");
  }
  DLTensor *tensor = &loan->plain.dl_tensor;
  gpucc_status status = gpucc_array_retain(array);
  if (status == GPUCC_OK) {
    loan->array = *array;
    status = gpucc_dlpack_device_of(&tensor->device, array);
  }
  if (status != GPUCC_OK) {
    gpucc_dlpack_end_loan(loan);
    return status;
  }
  tensor->data = gpucc_array_count(array) > 0 ? array->data : NULL;
  tensor->ndim = array->rank;
  tensor->dtype = gpucc_dlpack_type_of(array->type);
  tensor->shape = loan->array.shape;
  tensor->strides = loan->array.strides;
  loan->plain.manager_ctx = loan;
  loan->plain.deleter = gpucc_dlpack_delete;
  *result = loan;
  return GPUCC_OK;
}

static inline gpucc_status gpucc_array_to_dlpack(DLManagedTensor **tensor,
                                                 const gpucc_array *array) {
  gpucc_dlpack_loan *loan = NULL;
  gpucc_status status = tensor ? GPUCC_OK : GPUCC_DLPACK_NULL(tensor);
  if (array && array->is_read_only) {
    status = GPUCC_DLPACK_FAIL(GPUCC_ERROR_INVALID_VALUE,
                               "'array' is read-only, which only a versioned tensor can say");
  }
  status = status == GPUCC_OK ? gpucc_dlpack_lend(&loan, array) : status;
  if (status == GPUCC_OK) {
    *tensor = &loan->plain;
  }
  return gpucc_dlpack_named(__func__, status);
}

/* ---- Versioned tensors ---- */

#ifdef DLPACK_MAJOR_VERSION
static inline void gpucc_dlpack_release_versioned(void *context) {
  DLManagedTensorVersioned *tensor = (DLManagedTensorVersioned *)context;
  if (tensor->deleter) {
    tensor->deleter(tensor);
  }
}

static inline gpucc_status gpucc_array_from_dlpack_versioned(gpucc_array *array,
                                                             DLManagedTensorVersioned *tensor) {
  gpucc_status status = tensor ? GPUCC_OK : GPUCC_DLPACK_NULL(tensor);
  if (tensor && tensor->version.major != DLPACK_MAJOR_VERSION) {
    status = GPUCC_DLPACK_FAIL(
        GPUCC_ERROR_UNSUPPORTED, "'tensor' is of DLPack %u.%u, and this program knows only %d.x",
        (unsigned)tensor->version.major, (unsigned)tensor->version.minor, DLPACK_MAJOR_VERSION);
  }
  if (status == GPUCC_OK) {
    status = gpucc_dlpack_import(array, &tensor->dl_tensor,
                                 (tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0,
                                 gpucc_dlpack_release_versioned, tensor);
  }
  return gpucc_dlpack_named(__func__, status);
}

static inline void gpucc_dlpack_delete_versioned(DLManagedTensorVersioned *tensor) {
  gpucc_dlpack_end_loan(tensor->manager_ctx);
}

static inline gpucc_status gpucc_array_to_dlpack_versioned(DLManagedTensorVersioned **tensor,
                                                           const gpucc_array *array) {
  gpucc_dlpack_loan *loan = NULL;
  gpucc_status status = tensor ? gpucc_dlpack_lend(&loan, array) : GPUCC_DLPACK_NULL(tensor);
  if (status == GPUCC_OK) {
    loan->versioned.version.major = DLPACK_MAJOR_VERSION;
    loan->versioned.version.minor = DLPACK_MINOR_VERSION;
    loan->versioned.manager_ctx = loan;
    loan->versioned.deleter = gpucc_dlpack_delete_versioned;
    loan->versioned.flags = array->is_read_only ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
    loan->versioned.dl_tensor = loan->plain.dl_tensor;
    *tensor = &loan->versioned;
  }
  return gpucc_dlpack_named(__func__, status);
}
#endif

#undef GPUCC_DLPACK_FAIL
#undef GPUCC_DLPACK_NULL

#endif
