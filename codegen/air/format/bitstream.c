// Records are unabbreviated wherever the format allows it.
#include "codegen/air/format/bitstream.h"

#include <limits.h>

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { ENCODING_FIXED = 1, ENCODING_VARIABLE = 2, ENCODING_BLOB = 5 };

enum {
  WORD_WIDTH = 32,
  OUTER_ID_WIDTH = 2,
  INNER_ID_WIDTH = 3, // leaves room for four abbreviations in a block
  BLOCK_NUMBER_CHUNK = 8,
  ID_WIDTH_CHUNK = 4,
  OPERAND_CHUNK = 6,
  FIELD_COUNT_CHUNK = 5,
  LITERAL_CHUNK = 8,
  ENCODING_WIDTH = 3,
  FIELD_WIDTH_CHUNK = 5,
};

void bitstream_fixed(Bitstream *stream, uint32_t value, unsigned width) {
  stream->pending |= (uint64_t)value << stream->pending_bits;
  stream->pending_bits += width;
  if (stream->pending_bits >= WORD_WIDTH) {
    uint64_t bits = stream->pending;
    const uint8_t word[] = {bits, bits >> 8, bits >> 16, bits >> 24};
    text_append(&stream->bytes, word, sizeof word);
    stream->pending >>= WORD_WIDTH;
    stream->pending_bits -= WORD_WIDTH;
  }
}

void bitstream_variable(Bitstream *stream, uint64_t value, unsigned chunk_width) {
  uint32_t continues = 1U << (chunk_width - 1);
  for (; value >= continues; value >>= chunk_width - 1) {
    bitstream_fixed(stream, (value & (continues - 1)) | continues, chunk_width);
  }
  bitstream_fixed(stream, value, chunk_width);
}

void bitstream_align(Bitstream *stream) {
  if (stream->pending_bits > 0) {
    bitstream_fixed(stream, 0, WORD_WIDTH - stream->pending_bits);
  }
}

uint32_t bitstream_words(const Bitstream *stream) {
  return stream->bytes.size / sizeof(uint32_t);
}

static size_t reserve_word(Bitstream *stream) {
  size_t position = stream->bytes.size * CHAR_BIT + stream->pending_bits;
  bitstream_fixed(stream, 0, WORD_WIDTH);
  return position;
}

void bitstream_fill_in(Bitstream *stream, size_t position, uint32_t value) {
  uint8_t *byte = (uint8_t *)stream->bytes.bytes + position / CHAR_BIT;
  for (uint64_t bits = (uint64_t)value << position % CHAR_BIT; bits != 0; bits >>= CHAR_BIT) {
    *byte++ |= (uint8_t)bits;
  }
}

static void write_id(Bitstream *stream, unsigned id) {
  bitstream_fixed(stream, id, stream->blocks.count > 0 ? INNER_ID_WIDTH : OUTER_ID_WIDTH);
}

void bitstream_enter(Bitstream *stream, unsigned block) {
  write_id(stream, ENTER_BLOCK);
  bitstream_variable(stream, block, BLOCK_NUMBER_CHUNK);
  bitstream_variable(stream, INNER_ID_WIDTH, ID_WIDTH_CHUNK);
  bitstream_align(stream);
  PUSH(stream->blocks, (OpenBlock){.length_position = reserve_word(stream)});
}

void bitstream_leave(Bitstream *stream) {
  write_id(stream, END_BLOCK);
  bitstream_align(stream);
  size_t position = POP(stream->blocks).length_position;
  bitstream_fill_in(stream, position, bitstream_words(stream) - (position / WORD_WIDTH + 1));
}

void bitstream_add(Bitstream *stream, uint64_t operand) {
  PUSH(stream->operands, operand);
}

void bitstream_add_characters(Bitstream *stream, const char *string) {
  for (; *string; string++) {
    bitstream_add(stream, (uint8_t)*string);
  }
}

static void write_operands(Bitstream *stream) {
  FOR_EACH (operand, stream->operands) {
    bitstream_variable(stream, *operand, OPERAND_CHUNK);
  }
  stream->operands.count = 0;
}

void bitstream_record(Bitstream *stream, unsigned code) {
  write_id(stream, PLAIN_RECORD);
  bitstream_variable(stream, code, OPERAND_CHUNK);
  bitstream_variable(stream, stream->operands.count, OPERAND_CHUNK);
  write_operands(stream);
}

// Returns the abbreviation's id. Its fields are to follow.
static unsigned define_abbreviation(Bitstream *stream, unsigned code, size_t field_count) {
  write_id(stream, DEFINE_ABBREVIATION);
  bitstream_variable(stream, 1 + field_count, FIELD_COUNT_CHUNK);
  bitstream_fixed(stream, true, 1); // a literal
  bitstream_variable(stream, code, LITERAL_CHUNK);
  return FIRST_ABBREVIATION + stream->blocks.items[stream->blocks.count - 1].abbreviation_count++;
}

static void define_field(Bitstream *stream, unsigned encoding, unsigned width) {
  bitstream_fixed(stream, false, 1); // not a literal
  bitstream_fixed(stream, encoding, ENCODING_WIDTH);
  if (encoding != ENCODING_BLOB) {
    bitstream_variable(stream, width, FIELD_WIDTH_CHUNK);
  }
}

void bitstream_blob_record(Bitstream *stream, unsigned code, const Text *blob) {
  unsigned id = define_abbreviation(stream, code, stream->operands.count + 1);
  for (size_t i = 0; i < stream->operands.count; i++) {
    define_field(stream, ENCODING_VARIABLE, OPERAND_CHUNK);
  }
  define_field(stream, ENCODING_BLOB, 0);
  write_id(stream, id);
  write_operands(stream);
  bitstream_variable(stream, blob->size, OPERAND_CHUNK);
  bitstream_align(stream);
  for (size_t i = 0; i < blob->size; i++) {
    bitstream_fixed(stream, (uint8_t)blob->bytes[i], CHAR_BIT);
  }
  bitstream_align(stream);
}

size_t bitstream_forward_record(Bitstream *stream, unsigned code) {
  unsigned id = define_abbreviation(stream, code, 1);
  define_field(stream, ENCODING_FIXED, WORD_WIDTH);
  write_id(stream, id);
  return reserve_word(stream);
}
