// LLVM's bitstream: nested blocks of records, packed from the low bit on.
#ifndef CODEGEN_AIR_FORMAT_BITSTREAM_H
#define CODEGEN_AIR_FORMAT_BITSTREAM_H

#include "support/text.h"

typedef struct {
  size_t length_position;
  unsigned abbreviation_count;
} OpenBlock;

// All zeros is an empty one.
typedef struct {
  Text bytes; // whole words
  uint64_t pending;
  unsigned pending_bits;
  ARRAY(OpenBlock) blocks;
  ARRAY(uint64_t) operands; // of the next record
} Bitstream;

void bitstream_fixed(Bitstream *stream, uint32_t value, unsigned width);
void bitstream_variable(Bitstream *stream, uint64_t value, unsigned chunk_width);
void bitstream_align(Bitstream *stream);

// How many words of 32 bits have been written. A block ends at the end of one.
uint32_t bitstream_words(const Bitstream *stream);

void bitstream_enter(Bitstream *stream, unsigned block);
void bitstream_leave(Bitstream *stream);

// These add operands to the next record.
void bitstream_add(Bitstream *stream, uint64_t operand);
void bitstream_add_characters(Bitstream *stream, const char *string);

// Each writes a record with the operands added since the last.
void bitstream_record(Bitstream *stream, unsigned code);
void bitstream_blob_record(Bitstream *stream, unsigned code, const Text *blob);

// Writes a record whose one operand is not known yet, and returns the position to fill in.
size_t bitstream_forward_record(Bitstream *stream, unsigned code);
void bitstream_fill_in(Bitstream *stream, size_t position, uint32_t value);

#endif
