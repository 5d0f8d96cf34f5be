// Lengths of short vectors, and reciprocals of roots.
#include "codegen/device/norm.h"

Real REAL(rhypot)(Real x, Real y) {
  return length_of(2, (Real[]){x, y}, true);
}

Real REAL(norm3d)(Real x, Real y, Real z) {
  return length_of(3, (Real[]){x, y, z}, false);
}

Real REAL(rnorm3d)(Real x, Real y, Real z) {
  return length_of(3, (Real[]){x, y, z}, true);
}

Real REAL(norm4d)(Real x, Real y, Real z, Real w) {
  return length_of(4, (Real[]){x, y, z, w}, false);
}

Real REAL(rnorm4d)(Real x, Real y, Real z, Real w) {
  return length_of(4, (Real[]){x, y, z, w}, true);
}

Real REAL(rcbrt)(Real x) {
  return 1 / REAL(cbrt)(x);
}
