// Files and paths. A function that returns false or null leaves the cause in errno.
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include "support/text.h"

#ifdef __cplusplus
extern "C" {
#endif

bool read_descriptor(int descriptor, Text *contents);
bool write_descriptor(int descriptor, const void *bytes, size_t size);
bool read_file(const char *path, Text *contents);
bool write_file(const char *path, const void *bytes, size_t size);

bool is_regular_file(const char *path);

// Whether both paths lead to one file, which need not exist yet.
bool is_same_file(const char *left, const char *right);

const char *path_directory(const char *path);
const char *path_name(const char *path);
const char *path_without_extension(const char *path);

// Absolute, and free of symbolic links. The last part need not exist.
const char *path_resolve(const char *path);

// The way from one resolved directory to a resolved file.
const char *path_relative(const char *directory, const char *file);

// A path in the tree that the running program is installed in, such as "lib/gpucc".
const char *installed_path(const char *relative);

// Whether a path is that of one of the headers which that tree has for kernel files.
bool is_installed_header(const char *path);

#ifdef __cplusplus
}
#endif

#endif
