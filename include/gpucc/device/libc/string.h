// <string.h> for kernel files. The language has memcpy, memmove and memset. The rest is declared
// for host code in shared headers, and is an error where a kernel reaches it.
#ifndef GPUCC_LIBC_STRING_H
#define GPUCC_LIBC_STRING_H

#include <stddef.h>

int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strchr(const char *, int);
char *strrchr(const char *, int);
char *strstr(const char *, const char *);
char *strerror(int);

#endif
