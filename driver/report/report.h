// The page of --report. Its data is JSON, whose form page/data.js describes. A function that
// returns false has reported an error.
#ifndef DRIVER_REPORT_REPORT_H
#define DRIVER_REPORT_REPORT_H

#include "driver/compilation.h"

typedef struct {
  Text summary; // its variants, and the kernels that it lacks
  Text code;    // packed, for the page to unpack when it is shown
} TargetReport;

typedef ARRAY(TargetReport) TargetReports;

// The first comes before the build's code is made, and the second after. Neither changes the build.
bool report_code(TargetReport *report, const Compilation *compilation,
                 const Translation *translation, const Build *build);
void report_summary(TargetReport *report, const Compilation *compilation,
                    const Translation *translation, const Build *build);

// There is a report for each target, or none if no target is built.
bool print_report(Text *page, const Compilation *compilation, const TargetReports *targets);

// ---- Shared within this folder ----

// Packed, as a target's code is.
bool describe_portable_ir(Text *packed, const Compilation *compilation,
                          const Translation *translation);

// Compresses JSON, and spells the result in base64, which no text of the user's can break out of.
bool pack_json(const Text *json, Text *packed);

// The name that the page knows a file by. One file may have many, by which it is included.
const char *name_on_page(const Compilation *compilation, const char *path);

// As [file, line].
const char *location_as_json(const Compilation *compilation, Location location);

// Portable IR is numbered by the first target that has it.
size_t portable_number(const Compilation *compilation, const Translation *translation);

#endif
