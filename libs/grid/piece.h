// What the host tells the kernel that packs and unpacks.
#ifndef LIBS_GRID_PIECE_H
#define LIBS_GRID_PIECE_H

#include <stddef.h>

enum { PIECE_BLOCK_THREADS = 256, WIDEST_WORD = 16 };

// A box in memory. Its pitches are in bytes.
typedef struct {
  char *start;
  ptrdiff_t row_pitch, plane_pitch;
} PieceSide;

// A box to copy, with a thread for each word.
typedef struct {
  PieceSide to, from;
  unsigned word_bytes; // the greatest power of two, up to WIDEST_WORD, that suits both sides
  unsigned row_words, rows, words;
  unsigned first_block; // a table of pieces is sorted by this
} Piece;

#endif
