// Says why a fat binary is refused.
#include "fatbin/fatbin.h"

#include <stdio.h>

const char *fatbin_result_text(FatbinResult result) {
  static const char *const TEXTS[] = {
      [FATBIN_OK] = "is a fat binary",
      [FATBIN_NOT_A_FATBIN] = "is not a gpucc fat binary",
      [FATBIN_TOO_NEW] = "needs a later version of gpucc",
      [FATBIN_UNKNOWN_RECORD] = "needs a later version of gpucc",
      [FATBIN_TRUNCATED] = "is cut short",
      [FATBIN_BAD_HEADER] = "is damaged: its header is malformed",
      [FATBIN_BAD_CHECKSUM] = "is damaged: its checksum is wrong",
      [FATBIN_MALFORMED] = "is damaged: a record is malformed",
      [FATBIN_OUT_OF_MEMORY] = "cannot be read: out of host memory",
  };
  return TEXTS[result];
}

FatbinFault fatbin_fault(const Fatbin *fatbin, FatbinResult result) {
  FatbinFault fault;
  size_t length = (size_t)snprintf(fault.text, sizeof fault.text, "%s", fatbin_result_text(result));
  char *rest = fault.text + length;
  size_t room = sizeof fault.text - length;
  if (result == FATBIN_TOO_NEW) {
    snprintf(rest, room, ": its format is version %u, and gpucc %s reads up to version %d",
             fatbin->version, GPUCC_VERSION, FATBIN_VERSION);
  } else if (result == FATBIN_UNKNOWN_RECORD) {
    snprintf(rest, room, ": gpucc %s does not know the record at its byte %zu", GPUCC_VERSION,
             fatbin->fault_offset);
  } else if (result == FATBIN_TRUNCATED && fatbin->size > 0) {
    snprintf(rest, room, ": it has %zu of its %zu bytes", fatbin->fault_offset, fatbin->size);
  } else if (result == FATBIN_MALFORMED) {
    snprintf(rest, room, ", at its byte %zu", fatbin->fault_offset);
  }
  return fault;
}
