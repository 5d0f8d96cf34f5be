// Text in columns.
#ifndef SUPPORT_TABLE_H
#define SUPPORT_TABLE_H

#include "support/text.h"

typedef struct {
  const char *heading;
  bool is_number; // and so set to the right
} Column;

// `cells` has one for each column, row after row. A null one is shown as "-", and a column with
// only those is left out. They are escaped here.
void print_table(Text *text, int indent, const Column *columns, size_t column_count,
                 const Strings *cells);

#endif
