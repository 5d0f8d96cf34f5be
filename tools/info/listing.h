// What a file holds, for people and for programs.
#ifndef TOOLS_INFO_LISTING_H
#define TOOLS_INFO_LISTING_H

#include "tools/info/search.h"

void list_as_text(Text *text, const Findings *findings);
void list_as_json(Text *text, const Findings *findings);

// A list for each kernel, in the fat binary's order.
typedef ARRAY(const FatbinVariant *) Variants;
const Variants *variants_by_kernel(const Fatbin *fatbin);

#endif
