/* How a kernel of the array library finds, loads and stores its packs. Sizes and numbers of lanes
 * are constants in each caller, so the switches on them vanish and the loops unroll. */

#define GPUCC_STEP static inline __forceinline__

/* ---- Lanes ---- */

/* Lanes stay in words until they are used, so that no load waits for the one before. The words are
 * a vector, or LLVM would merge a wide load with the narrow ones of another branch. */
typedef uint32_t gpucc_words __attribute__((__vector_size__(GPUCC_PACK_BYTES)));
typedef struct {
  gpucc_words words;
} gpucc_pack;

GPUCC_STEP uint64_t gpucc_lane_bits(const gpucc_pack *pack, int bytes, int lane) {
  uint32_t word = pack->words[lane * bytes / 4];
  switch (bytes) {
  case 1:
    return (uint8_t)(word >> lane % 4 * 8);
  case 2:
    return (uint16_t)(word >> lane % 2 * 16);
  case 4:
    return word;
  default:
    return (uint64_t)pack->words[2 * lane + 1] << 32 | word;
  }
}

/* The lane must still be zero. */
GPUCC_STEP void gpucc_set_lane_bits(gpucc_pack *pack, int bytes, int lane, uint64_t bits) {
  pack->words[lane * bytes / 4] |= (uint32_t)bits << lane * bytes % 4 * 8;
  if (bytes == 8) {
    pack->words[2 * lane + 1] = (uint32_t)(bits >> 32);
  }
}

#define GPUCC_UNSIGNED_LIKE(Type)                                                                  \
  __typeof__(_Generic((char (*)[sizeof(Type)])0,                                                   \
                 char (*)[1]: (uint8_t)0,                                                          \
                 char (*)[2]: (uint16_t)0,                                                         \
                 char (*)[4]: (uint32_t)0,                                                         \
                 char (*)[8]: (uint64_t)0))
#define GPUCC_TO_BITS(Type, value) __builtin_bit_cast(GPUCC_UNSIGNED_LIKE(Type), (Type)(value))
#define GPUCC_FROM_BITS(Type, bits) __builtin_bit_cast(Type, (GPUCC_UNSIGNED_LIKE(Type))(bits))

#define GPUCC_LANE(Type, pack, lane)                                                               \
  GPUCC_FROM_BITS(Type, gpucc_lane_bits(pack, sizeof(Type), lane))
#define GPUCC_SET_LANE(Type, pack, lane, value)                                                    \
  gpucc_set_lane_bits(pack, sizeof(Type), lane, GPUCC_TO_BITS(Type, value))

#define GPUCC_UNROLLED(counter, count)                                                             \
  _Pragma("unroll") for (int counter = 0; counter < (int)(count); counter++)

#define GPUCC_ROLLED _Pragma("unroll 1")

/* ---- Places ---- */

typedef struct {
  int64_t columns[GPUCC_COLUMNS];
} gpucc_place;

GPUCC_STEP uint64_t gpucc_divide(uint64_t number, const gpucc_work_divisor *divisor) {
  return __umul64hi(2 * number, divisor->multiplier) >> divisor->shift;
}

GPUCC_STEP void gpucc_advance(gpucc_place *place, const int64_t *strides, uint64_t steps) {
  GPUCC_UNROLLED(column, GPUCC_COLUMNS) {
    place->columns[column] += (int64_t)steps * strides[column];
  }
}

/* Takes the index on one axis out of a place's number. */
GPUCC_STEP uint64_t gpucc_take_axis(gpucc_place *place, const gpucc_work_axis *axis,
                                    uint64_t number) {
  uint64_t rest = gpucc_divide(number, &axis->length);
  gpucc_advance(place, axis->strides, number - rest * axis->length.value);
  return rest;
}

GPUCC_STEP gpucc_place gpucc_locate(const gpucc_array_work *work, const gpucc_work_walk *walk,
                                    int first_inner, gpucc_place place, uint64_t number) {
#pragma unroll 1
  for (int inner = first_inner; inner < walk->end_inner; inner++) {
    number = gpucc_take_axis(&place, &work->axes[inner], number);
  }
  gpucc_advance(&place, walk->outer_strides, number);
  return place;
}

/* Two axes are common, and an axis that is chosen by a constant is quicker to read. */
GPUCC_STEP gpucc_place gpucc_locate_pack(const gpucc_array_work *work, uint64_t number) {
  gpucc_place place = {{0}};
  if (work->packs.end_inner > 0) {
    number = gpucc_take_axis(&place, &work->axes[0], number);
  }
  return gpucc_locate(work, &work->packs, 1, place, number);
}

/* A grid has rows only because one row may be too short. */
GPUCC_STEP uint64_t gpucc_block_number(void) {
  return (uint64_t)blockIdx.y * gridDim.x + blockIdx.x;
}

GPUCC_STEP int gpucc_used_lanes(const gpucc_array_work *work, const gpucc_place *place) {
  bool is_long = (uint64_t)place->columns[GPUCC_COLUMN_PACK] < work->long_packs;
  return is_long ? work->long_lanes : work->short_lanes;
}

/* ---- Loads and stores ---- */

GPUCC_STEP uint64_t gpucc_load_bits(const char *address, int bytes) {
  switch (bytes) {
  case 1:
    return *(const uint8_t *)address;
  case 2:
    return *(const uint16_t *)address;
  case 4:
    return *(const uint32_t *)address;
  default:
    return *(const uint64_t *)address;
  }
}

GPUCC_STEP void gpucc_store_bits(char *address, int bytes, uint64_t bits) {
  switch (bytes) {
  case 1:
    *(uint8_t *)address = (uint8_t)bits;
    break;
  case 2:
    *(uint16_t *)address = (uint16_t)bits;
    break;
  case 4:
    *(uint32_t *)address = (uint32_t)bits;
    break;
  default:
    *(uint64_t *)address = bits;
  }
}

GPUCC_STEP gpucc_pack gpucc_load_wide(const char *address, int pack_bytes) {
  if (pack_bytes == GPUCC_PACK_BYTES) {
    return (gpucc_pack){*(const gpucc_words *)address};
  }
  uint64_t bits = gpucc_load_bits(address, pack_bytes);
  return (gpucc_pack){{(uint32_t)bits, (uint32_t)(bits >> 32)}};
}

GPUCC_STEP void gpucc_store_wide(char *address, int pack_bytes, const gpucc_pack *pack) {
  if (pack_bytes == GPUCC_PACK_BYTES) {
    *(gpucc_words *)address = pack->words;
  } else {
    gpucc_store_bits(address, pack_bytes, gpucc_lane_bits(pack, sizeof(uint64_t), 0));
  }
}

GPUCC_STEP gpucc_pack gpucc_repeat(uint64_t bits, int bytes) {
  uint32_t low = (uint32_t)bits * (bytes == 1 ? 0x01010101 : bytes == 2 ? 0x00010001 : 1);
  uint32_t high = bytes == 8 ? (uint32_t)(bits >> 32) : low;
  return (gpucc_pack){{low, high, low, high}};
}

/* The lanes from `used` on repeat the last that is used, so an operation sees only real data. */
GPUCC_STEP gpucc_pack gpucc_load_apart(const char *address, int64_t stride, int bytes, int lanes,
                                       int used) {
  gpucc_pack pack = {{0}};
  GPUCC_UNROLLED(lane, lanes) {
    gpucc_set_lane_bits(&pack, bytes, lane, gpucc_load_bits(address, bytes));
    address += lane + 1 < used ? stride : 0;
  }
  return pack;
}

GPUCC_STEP gpucc_pack gpucc_load_pack(const gpucc_array_work *work, const gpucc_place *place,
                                      int column, int bytes, int lanes, int used) {
  const gpucc_work_operand *input = &work->operands[column];
  const char *address = input->data + place->columns[column];
  if (input->access == GPUCC_ACCESS_WIDE && used == lanes) {
    return gpucc_load_wide(address, bytes * lanes);
  }
  if (input->access >= GPUCC_ACCESS_REPEATED) {
    bool is_number = input->access == GPUCC_ACCESS_NUMBER;
    return gpucc_repeat(is_number ? input->number : gpucc_load_bits(address, bytes), bytes);
  }
  return gpucc_load_apart(address, input->lane_stride, bytes, lanes, used);
}

/* Here the lanes that are not used repeat the last store, which needs no branch. */
GPUCC_STEP void gpucc_store_pack(const gpucc_array_work *work, const gpucc_place *place, int bytes,
                                 int lanes, int used, const gpucc_pack *pack) {
  const gpucc_work_operand *result = &work->operands[GPUCC_COLUMN_RESULT];
  char *address = result->data + place->columns[GPUCC_COLUMN_RESULT];
  if (result->access == GPUCC_ACCESS_WIDE && used == lanes) {
    gpucc_store_wide(address, bytes * lanes, pack);
    return;
  }
  GPUCC_UNROLLED(lane, lanes) {
    gpucc_store_bits(address, bytes, gpucc_lane_bits(pack, bytes, lane));
    address += lane + 1 < used ? result->lane_stride : 0;
  }
}
