// The table of words.
#include "tools/extract/words.h"

#include <string.h>

enum { BUCKET_COUNT = 1 << 16, HASH_MULTIPLIER = 31 };

Word *word_of(const char *spelling) {
  static Word *buckets[BUCKET_COUNT];
  unsigned hash = 0;
  for (const char *byte = spelling; *byte; byte++) {
    hash = hash * HASH_MULTIPLIER + (unsigned char)*byte;
  }
  Word **place = &buckets[hash % BUCKET_COUNT];
  while (*place && !equal((*place)->spelling, spelling)) {
    place = &(*place)->next;
  }
  if (!*place) {
    *place = NEW(Word, 1);
    (*place)->spelling = copy_string(spelling, strlen(spelling));
  }
  return *place;
}
