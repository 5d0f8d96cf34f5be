// Written by ../fit.py. A polynomial starts with its constant term.
#if IS_FLOAT
static const Real LOG[] = {-0x1p-1F,        0x1.5555p-2F,    -0x1.ffff06p-3F,
                           0x1.99d27ep-3F,  -0x1.559a78p-3F, 0x1.1eb6cap-3F,
                           -0x1.f3643cp-4F, 0x1.1ef28p-3F,   -0x1.075f98p-3F};
static const Real TANH[] = {-0x1.55552ep-2F, 0x1.110626p-3F, -0x1.b81acap-5F, 0x1.514934p-6F,
                            -0x1.71f674p-8F};
#endif
