// MTLDevice.
#include "tests/metal/stand_in/metal.h"

#include <string.h>

EXPORTED void *MTLCopyAllDevices(void);

enum { APPLE_1 = 1001, USUAL_MEBIBYTES = 16384, MEBIBYTE = 1 << 20 };

struct Model {
  const char *key, *name;
  long apple_family; // the newest that it supports, or 0
};

static const Model MODELS[] = {
    {"m1", "Apple M1 (stand-in)", 7},        {"m3", "Apple M3 (stand-in)", 9},
    {"a13", "Apple A13 (stand-in)", 6},      {"virtual", "Apple Paravirtual device (stand-in)", 5},
    {"amd", "AMD Radeon Pro (stand-in)", 0},
};

void *create_child(const Class *class, const Gpu *gpu) {
  Child *child = create(class);
  child->gpu = gpu;
  return child;
}

void *expect_child(void *object, const Class *class, const Gpu *gpu) {
  Child *child = expect(object, class);
  REQUIRE(child->gpu == gpu, "the %s is another device's", class->name);
  return child;
}

bool is_virtual(const Gpu *gpu) {
  return strcmp(gpu->model->key, "virtual") == 0;
}

static size_t working_set_size(void) {
  return (size_t)setting("MEBIBYTES", USUAL_MEBIBYTES) * MEBIBYTE;
}

size_t max_buffer_length(void) {
  return working_set_size() / 2;
}

METHOD(name) {
  return (Word)make_string(((Gpu *)self)->model->name);
}

METHOD(supports_family) {
  long family = NEXT(long);
  return family >= APPLE_1 && family < APPLE_1 + ((Gpu *)self)->model->apple_family;
}

METHOD(get_working_set_size) {
  return working_set_size();
}

METHOD(get_max_buffer_length) {
  return max_buffer_length();
}

METHOD(get_max_threadgroup_memory) {
  return EXECUTOR_THREADGROUP_BYTES;
}

const Class GPU = {
    .name = "MTLDevice",
    .bytes = sizeof(Gpu),
    .may_outlive_calls = true,
    .methods = METHODS({"name", name, 0}, {"supportsFamily:", supports_family, 0},
                       {"recommendedMaxWorkingSetSize", get_working_set_size, 0},
                       {"maxBufferLength", get_max_buffer_length, 0},
                       {"maxThreadgroupMemoryLength", get_max_threadgroup_memory, 0},
                       {"newCommandQueue", new_command_queue, 0}, {"newFence", new_fence, 0},
                       {"newBufferWithLength:options:", new_buffer_with_length, 0},
                       {"newBufferWithBytes:length:options:", new_buffer_with_bytes, 0},
                       {"newResidencySetWithDescriptor:error:", new_residency_set, 15},
                       {"newLibraryWithData:error:", new_library, 0},
                       {"newComputePipelineStateWithFunction:error:", new_pipeline, 0}),
};

static const Model *find_model(const char *key, size_t length) {
  for (const Model *model = MODELS; model < MODELS + sizeof MODELS / sizeof *MODELS; model++) {
    if (strlen(model->key) == length && strncmp(model->key, key, length) == 0) {
      return model;
    }
  }
  breach("METAL_STAND_IN_GPUS has an unknown model, '%.*s'", (int)length, key);
}

// Only the array keeps the devices alive.
void *MTLCopyAllDevices(void) {
  begin_call(__func__);
  List gpus = {0};
  for (const char *keys = text_setting("GPUS", "m1"); *keys; keys += *keys == ',') {
    size_t length = strcspn(keys, ",");
    Gpu *gpu = create(&GPU);
    gpu->model = find_model(keys, length);
    list_add(&gpus, gpu);
    keys += length;
  }
  void *array = create_array(&gpus);
  list_release(&gpus);
  end_call(0);
  return array;
}
