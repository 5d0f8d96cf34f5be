// The maths that comes from ocml, AMD's library in ROCm-Device-Libs, which is under the University
// of Illinois/NCSA licence. The build links the two and keeps only these functions. Its erfcx and
// tgamma miss the bounds of docs/maths.md, so the portable ones serve.
#include "codegen/device/real.h"

#define OCML(name) BY_TYPE(__ocml_##name##_f32, __ocml_##name##_f64)

// ocml's settings: IEEE arithmetic, with subnormals. All that it asks of the processor's version is
// whether fma is fast, as it is from gfx900 on. On the older ones it is still right. The halves for
// float and double both define them, and the linker may keep either.
#define SETTING(T, name, value)                                                                    \
  const __attribute__((address_space(4), selectany)) T name __asm__("__oclc_" #name) = value
SETTING(bool, unsafe_math_opt, false);
SETTING(bool, finite_only_opt, false);
SETTING(bool, daz_opt, false);
SETTING(bool, correctly_rounded_sqrt32, true);
SETTING(int, ISA_version, 9000);

#define UNARY(name)                                                                                \
  Real OCML(name)(Real x);                                                                         \
  __attribute__((flatten)) Real REAL(name)(Real x) {                                               \
    return OCML(name)(x);                                                                          \
  }
#define BINARY(name)                                                                               \
  Real OCML(name)(Real x, Real y);                                                                 \
  __attribute__((flatten)) Real REAL(name)(Real x, Real y) {                                       \
    return OCML(name)(x, y);                                                                       \
  }

UNARY(acos)
UNARY(acosh)
UNARY(asin)
UNARY(asinh)
UNARY(atan)
UNARY(atanh)
UNARY(cbrt)
UNARY(cos)
UNARY(cosh)
UNARY(cospi)
UNARY(erf)
UNARY(erfc)
UNARY(erfcinv)
UNARY(erfinv)
UNARY(lgamma)
UNARY(logb)
UNARY(rcbrt)
UNARY(rsqrt)
UNARY(sin)
UNARY(sinh)
UNARY(tan)
UNARY(tanh)
BINARY(atan2)
BINARY(fmod)
BINARY(hypot)
BINARY(pow)
BINARY(remainder)
BINARY(rhypot)

// These lose the sign of a zero.
#define KEEP_ZERO(name)                                                                            \
  Real OCML(name)(Real x);                                                                         \
  __attribute__((flatten)) Real REAL(name)(Real x) {                                               \
    return copysign(OCML(name)(x), x);                                                             \
  }
KEEP_ZERO(expm1)
KEEP_ZERO(log1p)

// A zero has the sign of x. ocml's has the other at odd numbers.
Real OCML(sinpi)(Real x);
__attribute__((flatten)) Real REAL(sinpi)(Real x) {
  Real result = OCML(sinpi)(x);
  return result == 0 ? copysign(result, x) : result;
}

// For float, LLVM has the same methods built in. An older ocml would scale subnormals a second
// time.
#if IS_FLOAT
#define BUILT_IN(name)                                                                             \
  Real REAL(name)(Real x) {                                                                        \
    return __builtin_elementwise_##name(x);                                                        \
  }
#else
#define BUILT_IN UNARY
#endif
BUILT_IN(exp)
BUILT_IN(exp10)
BUILT_IN(exp2)
BUILT_IN(log)
BUILT_IN(log10)
BUILT_IN(log2)
