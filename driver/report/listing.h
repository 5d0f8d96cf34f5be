// A module's IR or assembly, divided into functions, and without what only a debugger reads.
#ifndef DRIVER_REPORT_LISTING_H
#define DRIVER_REPORT_LISTING_H

#include "codegen/backend.h"

typedef struct {
  const char *text;
  unsigned place; // see places.h; 0 if it has none
} Row;

typedef ARRAY(Row) Rows;

typedef struct {
  const char *name;
  Strings definitions; // the lines of the form `name = ...` since the previous function
  Rows rows;
  bool is_approximate; // its places are those of a function that is only alike
} Routine;

typedef ARRAY(Routine) Listing;

// A row's place is the line of its instruction. Each leaves the module fit for little else: the
// first takes its lines away.
Listing list_ir(const Unit *unit);
Listing list_assembly(Build *build);

// Gives the rows of a listing the places of those that they match in another.
void copy_places(Listing *listing, const Listing *traced);

const char *listing_as_json(const Listing *listing);

#endif
