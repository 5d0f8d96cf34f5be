// Copies between arrays, within a device and between two, and fills and conversions.
#include "libs/array/copy.h"

#include "convert_kernels.h"
#include "copy_kernels.h"
#include "libs/array/checks.h"
#include "libs/array/kernels/options.h"
#include "libs/array/map.h"
#include "libs/array/numbers.h"
#include "libs/array/storage.h"
#include "libs/array/temporary.h"

// ---- Within a device ----

static Kernel copier(gpucc_type type) {
  static const gpucc_array_launcher BY_SIZE[] = {[1] = array_copy_1_launch,
                                                 [2] = array_copy_2_launch,
                                                 [4] = array_copy_4_launch,
                                                 [8] = array_copy_8_launch};
  return (Kernel){.launch = BY_SIZE[gpucc_type_size(type)]};
}

// The runtime may take other people's memory for the host's pageable kind, and block to copy it.
static bool is_own_and_contiguous(const gpucc_array *array) {
  Storage storage;
  return is_contiguous(array) && storage_find(array->storage, &storage) && storage.allocation;
}

// The input has elements of the result's size.
static gpucc_status copy_bits(const gpucc_array *to, Inputs *inputs, gpucc_stream stream) {
  const gpucc_array *from = &inputs->each[0].array;
  if (inputs->each[0].is_number || !is_same_shape(to, from) || !is_own_and_contiguous(to) ||
      !is_own_and_contiguous(from) || may_overlap(to, from)) {
    return run_map(copier(to->type), to, "to", inputs, stream);
  }
  TRY(resolve_stream(&stream, to->device));
  return gpucc_copy_async(to->data, from->data, bytes_of(to), stream);
}

gpucc_status deliver_temporary(const gpucc_array *result, const gpucc_array *temporary,
                               gpucc_stream stream, gpucc_status status) {
  status = status == GPUCC_OK ? copy_array(result, temporary, stream) : status;
  return temporary_free(temporary, stream, status);
}

// ---- Between two devices ----

typedef struct {
  gpucc_stream to, from;
} StreamPair;

// The device that the stream is not of uses its default stream.
static gpucc_status pair_streams(StreamPair *pair, const gpucc_array *to, const gpucc_array *from,
                                 gpucc_stream stream) {
  int device = to->device;
  if (stream) {
    TRY(gpucc_stream_device(stream, &device));
  }
  if (device != to->device && device != from->device) {
    return INVALID("the stream is of device %d, but the arrays are on devices %d and %d", device,
                   to->device, from->device);
  }
  *pair = device == to->device ? (StreamPair){.to = stream} : (StreamPair){.from = stream};
  TRY(resolve_stream(&pair->to, to->device));
  return resolve_stream(&pair->from, from->device);
}

// Both are contiguous, with one count.
static gpucc_status cross(const gpucc_array *to, const gpucc_array *from, StreamPair streams) {
  TRY(gpucc_stream_sync(streams.from));
  TRY(gpucc_stream_sync(streams.to));
  return gpucc_copy_between(to->device, to->data, from->device, from->data, bytes_of(from));
}

static gpucc_status cross_from_contiguous(const gpucc_array *to, const gpucc_array *from,
                                          StreamPair streams) {
  if (is_contiguous(to) && gpucc_array_count(to) == gpucc_array_count(from)) {
    return cross(to, from, streams);
  }
  gpucc_array arrived;
  TRY(temporary_like(&arrived, from, streams.to));
  TRY(deliver_temporary(to, &arrived, streams.to, cross(&arrived, from, streams)));
  return gpucc_stream_sync(streams.to);
}

// What `from` repeats crosses only once.
static gpucc_status copy_across(const gpucc_array *to, const gpucc_array *from,
                                gpucc_stream stream) {
  StreamPair streams;
  Inputs inputs = {1, {{.name = "from", .array = *from}}};
  TRY(broadcast_inputs(&inputs, to->rank, to->shape, "to"));
  TRY(pair_streams(&streams, to, from, stream));
  if (gpucc_array_count(to) == 0) {
    return GPUCC_OK;
  }
  gpucc_array source = inputs.each[0].array;
  for (int axis = 0; axis < source.rank; axis++) {
    source.shape[axis] = source.strides[axis] == 0 ? 1 : source.shape[axis];
  }
  if (is_contiguous(&source)) {
    return cross_from_contiguous(to, &source, streams);
  }
  gpucc_array packed;
  TRY(temporary_like(&packed, &source, streams.from));
  gpucc_status status = copy_array(&packed, &source, streams.from);
  status = status == GPUCC_OK ? cross_from_contiguous(to, &packed, streams) : status;
  return temporary_free(&packed, streams.from, status);
}

// ---- The program's calls ----

gpucc_status copy_array(const gpucc_array *to, const gpucc_array *from, gpucc_stream stream) {
  TRY(check_result(to, "to"));
  if (!is_number(from)) {
    TRY(check_array(from, "from"));
    TRY(check_same_type(to, "to", from, "from"));
    if (from->device != to->device) {
      return copy_across(to, from, stream);
    }
  }
  Inputs inputs = {0};
  TRY(add_input(&inputs, from, "from", to->type, to, "to"));
  return copy_bits(to, &inputs, stream);
}

gpucc_status gpucc_array_copy(const gpucc_array *to, const gpucc_array *from, gpucc_stream stream) {
  return NAMED(copy_array(to, from, stream));
}

static gpucc_status fill(const gpucc_array *array, const gpucc_array *value, gpucc_stream stream) {
  Inputs inputs = {1, {{.name = "value", .is_number = true}}};
  Number number;
  TRY(check_result(array, "array"));
  TRY(read_number(&number, value, "value"));
  TRY(number_to_bits(&inputs.each[0].bits, number, array->type, "value"));
  inputs.each[0].array.type = array->type;
  return run_map(copier(array->type), array, "array", &inputs, stream);
}

gpucc_status gpucc_array_fill(const gpucc_array *array, const gpucc_array *value,
                              gpucc_stream stream) {
  return NAMED(fill(array, value, stream));
}

// ---- Conversions ----

// The types of one size share kernels, except for double.
enum { GROUP_1, GROUP_2, GROUP_4, GROUP_8, GROUP_double, GROUPS };

static int group_of(gpucc_type type) {
  return type == GPUCC_DOUBLE ? GROUP_double : __builtin_ctzl(gpucc_type_size(type));
}

#define CONVERTER(from, to) [GROUP_##from][GROUP_##to] = array_convert_##from##_##to##_launch,
static const gpucc_array_launcher CONVERTERS[GROUPS][GROUPS] = {EACH_CONVERSION(CONVERTER)};

static gpucc_status convert(const gpucc_array *to, const gpucc_array *from, gpucc_stream stream) {
  static const gpucc_type WITHOUT_SIGN[GROUPS] = {GPUCC_UINT8, GPUCC_UINT16, GPUCC_UINT32,
                                                  GPUCC_UINT64};
  if (is_number(from)) {
    return copy_array(to, from, stream);
  }
  Inputs inputs = {0};
  TRY(check_result(to, "to"));
  TRY(check_array(from, "from"));
  TRY(add_input(&inputs, from, "from", from->type, to, "to"));
  int source = group_of(from->type);
  int target = group_of(to->type);
  bool are_integers = !is_float(from->type) && !is_float(to->type);
  if (from->type == to->type || (are_integers && source == target)) {
    return copy_bits(to, &inputs, stream);
  }
  TRY(check_arithmetic(from->type, to->device));
  TRY(check_arithmetic(to->type, to->device));
  unsigned pair = TYPE_PAIR(from->type, are_integers ? WITHOUT_SIGN[target] : to->type);
  return run_map((Kernel){CONVERTERS[source][target], .option = pair}, to, "to", &inputs, stream);
}

gpucc_status gpucc_array_convert(const gpucc_array *to, const gpucc_array *from,
                                 gpucc_stream stream) {
  return NAMED(convert(to, from, stream));
}
