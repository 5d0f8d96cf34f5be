// Finds entries by their symbols, in a file that may have thousands.
#include "codegen/backend.h"

#include <stdlib.h>
#include <string.h>

static int compare_symbols(const void *left, const void *right) {
  return strcmp((*(Entry *const *)left)->symbol, (*(Entry *const *)right)->symbol);
}

EntryIndex index_entries(const Entries *entries) {
  EntryIndex index = {.items = NEW(Entry *, entries->count), .capacity = entries->count};
  FOR_EACH (entry, *entries) {
    PUSH(index, entry);
  }
  qsort((void *)index.items, index.count, sizeof(Entry *), compare_symbols);
  return index;
}

Entry *entry_with_symbol(const EntryIndex *index, const char *symbol) {
  const Entry *wanted = &(Entry){.symbol = symbol};
  Entry **found = (Entry **)bsearch((const void *)&wanted, (const void *)index->items, index->count,
                                    sizeof(Entry *), compare_symbols);
  return found ? *found : NULL;
}
