// Lays out tables.
#include "support/table.h"

#include "support/escape.h"

#include <string.h>

// A wider cell pushes the rest of its own row aside.
enum { MAX_WIDTH = 40, GAP = 2 };

// 0 if the column has nothing to show.
static int width_of(const Column *column, const Strings *cells, size_t first, size_t step) {
  size_t width = 0;
  for (size_t i = first; i < cells->count; i += step) {
    if (cells->items[i]) {
      width = larger(width, larger(strlen(column->heading), strnlen(cells->items[i], MAX_WIDTH)));
    }
  }
  return (int)width;
}

void print_table(Text *text, int indent, const Column *columns, size_t column_count,
                 const Strings *cells) {
  int *widths = NEW(int, column_count);
  Strings all = {0};
  for (size_t i = 0; i < column_count; i++) {
    widths[i] = width_of(&columns[i], cells, i, column_count);
    PUSH(all, columns[i].heading);
  }
  strings_extend(&all, cells->items, cells->count);

  for (size_t row = 0; cells->count > 0 && row < all.count; row += column_count) {
    int spaces = indent; // owed before the next cell, so that no line ends with any
    for (size_t i = 0; i < column_count; i++) {
      if (widths[i] > 0) {
        const char *cell = all.items[row + i] ? terminal_string(all.items[row + i]) : "-";
        int padding = widths[i] - (int)strnlen(cell, (size_t)widths[i]);
        text_print(text, "%*s%s", spaces + (columns[i].is_number ? padding : 0), "", cell);
        spaces = GAP + (columns[i].is_number ? 0 : padding);
      }
    }
    text_print(text, "\n");
  }
}
