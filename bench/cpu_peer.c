// PoCL, through the ICD loader.
#include "bench/cpu_peer.h"

#include "bench/data.h"
#include "bench/measure.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_TEXT_BYTES = 1 << 16 };

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static struct {
  const Case *row;
  cl_kernel kernel;
  cl_mem buffers[MAX_ARGUMENTS];
} current;

static char text[MAX_TEXT_BYTES];

static void check(cl_int result) {
  if (result != CL_SUCCESS) {
    snprintf(text, sizeof text, "OpenCL gives the error %d", result);
    require(false, text);
  }
}

static cl_device_id find_device(void) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  cl_device_id device = NULL;
  clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
  for (cl_uint i = 0; !device && i < count && i < MAX_PLATFORMS; i++) {
    check(clGetPlatformInfo(platforms[i], CL_PLATFORM_VERSION, sizeof text, text, NULL));
    if (strstr(text, "PoCL")) {
      check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    }
  }
  require(device, "there is no PoCL; set OCL_ICD_VENDORS to its folder etc/OpenCL/vendors");
  printf("Against %s\n", text);
  return device;
}

static void build(cl_device_id device, const char *path) {
  FILE *file = fopen(path, "r");
  require(file, "cannot open the kernels in OpenCL C");
  size_t size = fread(text, 1, sizeof text, file);
  require(feof(file), "cannot read all of the kernels in OpenCL C");
  fclose(file);
  cl_int result = CL_SUCCESS;
  program = clCreateProgramWithSource(context, 1, &(const char *){text}, &size, &result);
  check(result);
  if (clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL) != CL_SUCCESS) {
    check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
    require(false, text);
  }
}

unsigned pocl_open(const char *source_path) {
  cl_device_id device = find_device();
  cl_int result = CL_SUCCESS;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &result);
  check(result);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, &result);
  check(result);
  build(device, source_path);
  cl_uint threads = 0;
  check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof threads, &threads, NULL));
  return threads;
}

bool pocl_has_kernel(const char *name) {
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  return kernel && clReleaseKernel(kernel) == CL_SUCCESS;
}

static void set_argument(cl_uint index, const Argument *argument, void *data) {
  if (is_buffer(argument)) {
    cl_int result = CL_SUCCESS;
    current.buffers[index] =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, buffer_bytes(argument), data, &result);
    check(result);
    check(clSetKernelArg(current.kernel, index, sizeof(cl_mem), (void *)&current.buffers[index]));
  } else {
    Value value;
    gpucc_argument described = describe_argument(argument, &value);
    check(clSetKernelArg(current.kernel, index, described.size, described.value));
  }
}

void pocl_prepare(const Case *row, void *const *data) {
  cl_int result = CL_SUCCESS;
  current.row = row;
  current.kernel = clCreateKernel(program, row->kernel, &result);
  check(result);
  cl_uint count = (cl_uint)argument_count(row);
  for (cl_uint i = 0; i < count; i++) {
    set_argument(i, &row->arguments[i], data[i]);
  }
  if (row->config.shared_bytes > 0) {
    check(clSetKernelArg(current.kernel, count, row->config.shared_bytes, NULL));
  }
}

static size_t at_least_one(unsigned size) {
  return size > 0 ? size : 1;
}

void pocl_run(void) {
  gpucc_dim3 grid = current.row->config.grid;
  gpucc_dim3 block = current.row->config.block;
  size_t local[] = {block.x, at_least_one(block.y), at_least_one(block.z)};
  size_t global[] = {grid.x * local[0], at_least_one(grid.y) * local[1],
                     at_least_one(grid.z) * local[2]};
  check(clEnqueueNDRangeKernel(queue, current.kernel, 3, NULL, global, local, 0, NULL, NULL));
  check(clFinish(queue));
}

void pocl_read(size_t argument, void *data) {
  check(clEnqueueReadBuffer(queue, current.buffers[argument], CL_TRUE, 0,
                            buffer_bytes(&current.row->arguments[argument]), data, 0, NULL, NULL));
}

void pocl_release(void) {
  for (size_t i = 0; i < argument_count(current.row); i++) {
    if (is_buffer(&current.row->arguments[i])) {
      check(clReleaseMemObject(current.buffers[i]));
    }
  }
  check(clReleaseKernel(current.kernel));
}
