// The kernel that packs, unpacks and copies halos. One launch moves all boxes of all fields.
#include "piece.h"

#include <stdint.h>

static const Piece *find_piece(const Piece *pieces, unsigned count) {
  while (count > 1) {
    unsigned lower = count / 2;
    bool is_upper = pieces[lower].first_block <= blockIdx.x;
    pieces += is_upper ? lower : 0;
    count = is_upper ? count - lower : lower;
  }
  return pieces;
}

static void copy_word(void *to, const void *from, unsigned bytes) {
  switch (bytes) {
  case sizeof(uint4):
    *(uint4 *)to = *(const uint4 *)from;
    break;
  case sizeof(uint64_t):
    *(uint64_t *)to = *(const uint64_t *)from;
    break;
  case sizeof(uint32_t):
    *(uint32_t *)to = *(const uint32_t *)from;
    break;
  case sizeof(uint16_t):
    *(uint16_t *)to = *(const uint16_t *)from;
    break;
  default:
    *(uint8_t *)to = *(const uint8_t *)from;
  }
}

static char *address(PieceSide side, size_t bytes, unsigned row, unsigned plane) {
  return side.start + plane * side.plane_pitch + row * side.row_pitch + bytes;
}

// Neighbouring threads take neighbouring words, so the packed side is always coalesced.
__global__ void grid_move_halos(const Piece *pieces, unsigned count) {
  const Piece *piece = find_piece(pieces, count);
  unsigned word = (blockIdx.x - piece->first_block) * PIECE_BLOCK_THREADS + threadIdx.x;
  if (count == 0 || word >= piece->words) {
    return;
  }
  size_t bytes = (size_t)(word % piece->row_words) * piece->word_bytes;
  unsigned row = word / piece->row_words % piece->rows;
  unsigned plane = word / piece->row_words / piece->rows;
  copy_word(address(piece->to, bytes, row, plane), address(piece->from, bytes, row, plane),
            piece->word_bytes);
}
