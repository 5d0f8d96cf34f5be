// What `ptxas --verbose` prints.
#ifndef CODEGEN_PTX_PTXAS_REPORT_H
#define CODEGEN_PTX_PTXAS_REPORT_H

#include "codegen/backend.h"

// A resource that the report does not give stays unknown.
void ptxas_read_resources(const char *report, Entries *entries);

// What it would have printed without --verbose.
const char *ptxas_complaints(const char *report);

#endif
