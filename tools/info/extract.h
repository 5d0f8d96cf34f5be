// Writes images to files, all or none. Each function returns false after reporting an error.
#ifndef TOOLS_INFO_EXTRACT_H
#define TOOLS_INFO_EXTRACT_H

#include "tools/info/search.h"

// The pattern must select one image. "-" is standard output.
bool extract_to_file(const Findings *findings, const char *pattern, const char *path);

// Makes the folder if it is missing, and prints the path of each file.
bool extract_to_folder(const Findings *findings, const char *pattern, const char *folder);

#endif
