// <assert.h> for kernel files. A failed assertion is a kernel fault. As the standard asks, the
// header has no guard: each inclusion looks at NDEBUG.
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define __GPUCC_QUOTE(line) #line
#define __GPUCC_PLACE(line) __FILE__ ":" __GPUCC_QUOTE(line)
#define assert(...)                                                                                \
  ((__VA_ARGS__)                                                                                   \
       ? (void)0                                                                                   \
       : __gpucc_fail_assertion(__GPUCC_PLACE(__LINE__) ": assertion '" #__VA_ARGS__ "' failed"))
#endif

#if __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif
