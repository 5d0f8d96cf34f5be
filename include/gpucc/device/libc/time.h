// <time.h> for kernel files. The language has clock and clock_t already.
