// The C half of gpucc_array.py: it puts DLPack's tensors into Python's capsules, and takes them
// out. A capsule owns its tensor until a consumer renames it. Call these with Python's lock held.
#include <gpucc/array_dlpack.h>

#include <stdbool.h>

// From Python's stable ABI, so that building needs none of its headers.
typedef struct PyObject PyObject;
PyObject *PyCapsule_New(void *pointer, const char *name, void (*destructor)(PyObject *));
int PyCapsule_IsValid(PyObject *capsule, const char *name);
void *PyCapsule_GetPointer(PyObject *capsule, const char *name);
int PyCapsule_SetName(PyObject *capsule, const char *name);
void PyErr_SetString(PyObject *type, const char *message);
extern PyObject *PyExc_BufferError;

static const char PLAIN[] = "dltensor";
#ifdef DLPACK_MAJOR_VERSION
static const char VERSIONED[] = "dltensor_versioned";
#endif

bool capsules_have_versions(void) {
#ifdef DLPACK_MAJOR_VERSION
  return true;
#else
  return false;
#endif
}

gpucc_status capsules_device(int device[2], const gpucc_array *array) {
  DLDevice found = {kDLCPU, 0};
  gpucc_status status = gpucc_array_dlpack_device(&found, array);
  device[0] = (int)found.device_type;
  device[1] = found.device_id;
  return status;
}

static void *unused_tensor(PyObject *capsule, const char *name) {
  return PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
}

static gpucc_status mark_used(gpucc_status status, PyObject *capsule, const char *name) {
  if (status == GPUCC_OK) {
    PyCapsule_SetName(capsule, name);
  }
  return status;
}

gpucc_status capsules_import(gpucc_array *array, PyObject *capsule) {
#ifdef DLPACK_MAJOR_VERSION
  DLManagedTensorVersioned *versioned = unused_tensor(capsule, VERSIONED);
  if (versioned) {
    return mark_used(gpucc_array_from_dlpack_versioned(array, versioned), capsule,
                     "used_dltensor_versioned");
  }
#endif
  DLManagedTensor *plain = unused_tensor(capsule, PLAIN);
  return plain
             ? mark_used(gpucc_array_from_dlpack(array, plain), capsule, "used_dltensor")
             : gpucc_set_error(GPUCC_ERROR_INVALID_VALUE, "that is no unused capsule of DLPack's");
}

static void delete_if_unused(PyObject *capsule) {
#ifdef DLPACK_MAJOR_VERSION
  DLManagedTensorVersioned *versioned = unused_tensor(capsule, VERSIONED);
  if (versioned) {
    versioned->deleter(versioned);
  }
#endif
  DLManagedTensor *plain = unused_tensor(capsule, PLAIN);
  if (plain) {
    plain->deleter(plain);
  }
}

static PyObject *refuse(void) {
  PyErr_SetString(PyExc_BufferError, gpucc_last_error());
  return NULL;
}

static PyObject *export_plain(const gpucc_array *array) {
  DLManagedTensor *tensor = NULL;
  if (gpucc_array_to_dlpack(&tensor, array) != GPUCC_OK) {
    return refuse();
  }
  PyObject *capsule = PyCapsule_New(tensor, PLAIN, delete_if_unused);
  if (!capsule) {
    tensor->deleter(tensor);
  }
  return capsule;
}

PyObject *capsules_export(const gpucc_array *array, bool is_versioned) {
#ifdef DLPACK_MAJOR_VERSION
  if (is_versioned) {
    DLManagedTensorVersioned *tensor = NULL;
    if (gpucc_array_to_dlpack_versioned(&tensor, array) != GPUCC_OK) {
      return refuse();
    }
    PyObject *capsule = PyCapsule_New(tensor, VERSIONED, delete_if_unused);
    if (!capsule) {
      tensor->deleter(tensor);
    }
    return capsule;
  }
#else
  (void)is_versioned;
#endif
  return export_plain(array);
}
