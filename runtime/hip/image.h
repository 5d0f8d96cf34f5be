// Which code objects an AMD GPU can run, and which of them HIP may be shown.
#ifndef RUNTIME_HIP_IMAGE_H
#define RUNTIME_HIP_IMAGE_H

#include "runtime/driver.h"

// The driver's rank_image.
unsigned hip_rank_image(const Device *device, const FatbinImage *image);

// Fails if the installed ROCm is too old for the image, or if reading it would take HIP outside it.
gpucc_status hip_check_image(const Device *device, const FatbinImage *image);

#endif
