// SHA-256. The names of the working variables and functions are the standard's.
#include "fatbin/sha256.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

enum { BLOCK_BYTES = 64, BLOCK_WORDS = 16, STATE_WORDS = 8, ROUNDS = 64, WORD_BITS = 32 };

// The first bits of the fractions of the first primes' cube roots.
static const uint32_t ROUND_CONSTANTS[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

// Likewise, of their square roots.
static const uint32_t INITIAL_STATE[STATE_WORDS] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

typedef struct {
  uint32_t state[STATE_WORDS];
  unsigned char block[BLOCK_BYTES];
  uint64_t size;
} Hash;

static uint32_t rotate(uint32_t word, int bits) {
  return word >> bits | word << (WORD_BITS - bits);
}

static void schedule(const unsigned char *block, uint32_t words[ROUNDS]) {
  memset(words, 0, BLOCK_WORDS * sizeof *words);
  for (size_t i = 0; i < BLOCK_BYTES; i++) {
    words[i / sizeof *words] = words[i / sizeof *words] << CHAR_BIT | block[i];
  }
  for (int i = BLOCK_WORDS; i < ROUNDS; i++) {
    uint32_t sigma0 = rotate(words[i - 15], 7) ^ rotate(words[i - 15], 18) ^ words[i - 15] >> 3;
    uint32_t sigma1 = rotate(words[i - 2], 17) ^ rotate(words[i - 2], 19) ^ words[i - 2] >> 10;
    words[i] = words[i - 16] + sigma0 + words[i - 7] + sigma1;
  }
}

static void compress(Hash *hash) {
  enum { A, B, C, D, E, F, G, H };
  uint32_t words[ROUNDS];
  schedule(hash->block, words);
  uint32_t v[STATE_WORDS];
  memcpy(v, hash->state, sizeof v);
  for (int i = 0; i < ROUNDS; i++) {
    uint32_t sum0 = rotate(v[A], 2) ^ rotate(v[A], 13) ^ rotate(v[A], 22);
    uint32_t sum1 = rotate(v[E], 6) ^ rotate(v[E], 11) ^ rotate(v[E], 25);
    uint32_t choice = (v[E] & v[F]) ^ (~v[E] & v[G]);
    uint32_t majority = (v[A] & v[B]) ^ (v[A] & v[C]) ^ (v[B] & v[C]);
    uint32_t t1 = v[H] + sum1 + choice + ROUND_CONSTANTS[i] + words[i];
    const uint32_t next[] = {t1 + sum0 + majority, v[A], v[B], v[C], v[D] + t1, v[E], v[F], v[G]};
    memcpy(v, next, sizeof v);
  }
  for (int i = 0; i < STATE_WORDS; i++) {
    hash->state[i] += v[i];
  }
}

static void add_byte(Hash *hash, unsigned char byte) {
  hash->block[hash->size++ % BLOCK_BYTES] = byte;
  if (hash->size % BLOCK_BYTES == 0) {
    compress(hash);
  }
}

static void add_padding(Hash *hash) {
  uint64_t bits = hash->size * CHAR_BIT;
  add_byte(hash, 1U << (CHAR_BIT - 1));
  while ((hash->size + sizeof bits) % BLOCK_BYTES != 0) {
    add_byte(hash, 0);
  }
  for (size_t i = sizeof bits; i-- > 0;) {
    add_byte(hash, (unsigned char)(bits >> (i * CHAR_BIT)));
  }
}

Digest sha256(const Piece *pieces, size_t count) {
  Hash hash = {0};
  memcpy(hash.state, INITIAL_STATE, sizeof hash.state);
  for (const Piece *piece = pieces; piece < pieces + count; piece++) {
    for (size_t i = 0; i < piece->size; i++) {
      add_byte(&hash, ((const unsigned char *)piece->bytes)[i]);
    }
  }
  add_padding(&hash);
  Digest digest;
  for (size_t i = 0; i < DIGEST_BYTES; i++) {
    size_t bytes_after = sizeof(uint32_t) - 1 - i % sizeof(uint32_t);
    digest.bytes[i] = (unsigned char)(hash.state[i / sizeof(uint32_t)] >> (bytes_after * CHAR_BIT));
  }
  return digest;
}
