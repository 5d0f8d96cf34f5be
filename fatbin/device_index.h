// How a kernel learns which device it runs on. Device code and the runtime share this header.
#ifndef FATBIN_DEVICE_INDEX_H
#define FATBIN_DEVICE_INDEX_H

// An int32_t in each image that has a variant with FATBIN_USES_DEVICE_INDEX, or in its back end's
// block of data. The runtime sets it to the device's index before such a variant first runs.
#define DEVICE_INDEX_SYMBOL "gpucc_index_of_device"

#endif
