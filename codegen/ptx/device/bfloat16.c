// Fused multiply-add on bfloat16, before sm_80.

// If the float is not exact, its last bit is made to say so, which keeps the second rounding from
// seeing a tie.
__bf16 gpucc_fma_bfloat16(__bf16 x, __bf16 y, __bf16 z) {
  bool is_inexact = __nvvm_fma_rm_f(x, y, z) < __nvvm_fma_rp_f(x, y, z);
  unsigned bits = __builtin_bit_cast(unsigned, __nvvm_fma_rz_f(x, y, z));
  return (__bf16)__builtin_bit_cast(float, bits | is_inexact);
}
