// Basic IR: the part of LLVM IR that a simple code generator, or another compiler, takes safely.
//
// - A value is an i1, i8, i16, i32, i64, half, float, double or pointer. There are two exceptions:
//   the pair that a cmpxchg gives, which only extractvalue uses; and a vector of 2 or 4 elements of
//   16, 32 or 64 bits, which only a naturally aligned plain load or store, and extractelement and
//   insertelement at constant indices, use.
// - An i1 comes from a comparison. Only and, or, xor, select, phi, branches, calls and returns use
//   one. Neither an i1 nor a pointer is loaded or stored.
// - A half is only moved, converted to or from float, or used by fadd, fsub, fmul, fneg and fcmp.
// - A getelementptr adds one i64 to a pointer to i8. A stack object is an array of integers.
// - There is no byval, constant expression, undef, poison, freeze, switch or frem.
// - The intrinsics are fabs, copysign, floor, ceil, trunc, rint, round, sqrt, fma, minnum and
//   maxnum on float and double; and smin, smax, umin, umax, ctpop, ctlz and cttz on i32 and i64.
// - A conversion to an integer is never used out of range.
// - The result of a trunc is not the operand of a zext, and no pointer is computed from null alone.
#ifndef IR_BASIC_H
#define IR_BASIC_H

#include "ir/portable.h"

// Takes portable IR, optimised or not, in the portable data layout. Kernels' parameters, atomics
// and calls of declared functions must have basic types already, and are left alone. A function
// that does not use double does not come to use it. Whatever has no basic form is reported as an
// error at its source line.
void lower_to_basic(Unit *unit);

// A step of that, for after passes that fold: it leaves no constant expression, undef or poison.
void lower_constants(Unit *unit);

#endif
