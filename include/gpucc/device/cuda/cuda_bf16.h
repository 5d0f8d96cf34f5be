// Stands in for CUDA's header in kernel files. The language has the types and functions already.
#define CUDART_ZERO_BF16 ((__bf16)0)
#define CUDART_NEG_ZERO_BF16 ((__bf16)-0.0F)
#define CUDART_ONE_BF16 ((__bf16)1)
#define CUDART_MIN_DENORM_BF16 ((__bf16)0x1p-133F)
#define CUDART_MAX_NORMAL_BF16 ((__bf16)0x1.fep127F)
#define CUDART_INF_BF16 ((__bf16)__builtin_inff())
#define CUDART_NAN_BF16 ((__bf16)__builtin_nanf("0x7fffff"))
