// A layer for the ICD loader that hides USM, so that a real driver shows the runtime's use of SVM.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <stdio.h>

static const cl_icd_dispatch *driver;

static cl_int get_device_info(cl_device_id device, cl_device_info question, size_t room,
                              void *answer, size_t *size) {
  if (question == CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL) {
    fputs("USM is hidden\n", stderr);
    return CL_INVALID_VALUE;
  }
  return driver->clGetDeviceInfo(device, question, room, answer, size);
}

cl_int clGetLayerInfo(cl_layer_info question, size_t room, void *answer, size_t *size) {
  if (question != CL_LAYER_API_VERSION || room != sizeof(cl_layer_api_version) || size) {
    return CL_INVALID_VALUE;
  }
  *(cl_layer_api_version *)answer = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *below, cl_uint *own_count,
                   const cl_icd_dispatch **own) {
  static const cl_icd_dispatch LAYER = {.clGetDeviceInfo = get_device_info};
  (void)count;
  driver = below;
  *own_count = sizeof LAYER / sizeof(void *);
  *own = &LAYER;
  return CL_SUCCESS;
}
