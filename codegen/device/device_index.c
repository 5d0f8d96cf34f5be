// gpucc_device_index, for any target.
#include "fatbin/device_index.h"

#include <gpucc/device/builtins.h>

int index_of_device __asm__(DEVICE_INDEX_SYMBOL);

int __gpucc_builtin_device_index(void) {
  return index_of_device;
}
