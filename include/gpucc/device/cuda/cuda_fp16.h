// Stands in for CUDA's header in kernel files. The language has the types and functions already.
#define CUDART_ZERO_FP16 ((_Float16)0)
#define CUDART_NEG_ZERO_FP16 ((_Float16)-0.0F)
#define CUDART_ONE_FP16 ((_Float16)1)
#define CUDART_MIN_DENORM_FP16 ((_Float16)0x1p-24F)
#define CUDART_MAX_NORMAL_FP16 ((_Float16)0x1.ffcp15F)
#define CUDART_INF_FP16 ((_Float16)__builtin_inff())
#define CUDART_NAN_FP16 ((_Float16)__builtin_nanf("0x7fffff"))
