// <string.h> for kernel files. The language has memcpy, memmove and memset. The rest is declared
// for host code in shared headers, and is an error where a kernel reaches it.
#ifndef GPUCC_LIBC_STRING_H
#define GPUCC_LIBC_STRING_H

#include <stddef.h>

int memcmp(const void *left, const void *right, size_t size);
size_t strlen(const char *text);
int strcmp(const char *left, const char *right);
int strncmp(const char *left, const char *right, size_t size);
char *strcpy(char *to, const char *from);
char *strncpy(char *to, const char *from, size_t size);
char *strcat(char *to, const char *from);
char *strchr(const char *text, int character);
char *strrchr(const char *text, int character);
char *strstr(const char *text, const char *part);
char *strerror(int number);

#endif
