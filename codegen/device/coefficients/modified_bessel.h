// Written by ../fit.py. A polynomial starts with its constant term.
#if IS_FLOAT
static const Real I0_SMALL[] = {0x1p+0F,         0x1p-2F,         0x1.fffffep-7F,  0x1.c71c96p-12F,
                                0x1.c71a9cp-18F, 0x1.23512cp-24F, 0x1.0292e4p-31F, 0x1.551b28p-39F,
                                0x1.41fa84p-47F, 0x1.42b6b2p-55F, 0x1.cbb6a2p-66F, 0x1.a768ap-72F};
static const Real I0_LARGE[] = {0x1.988454p-2F, 0x1.988008p-5F, 0x1.cd2f06p-6F,
                                0x1.c364fp-6F,  0x1.aa025ap-5F, 0x1.1f7c12p-3F};
static const Real I1_SMALL[] = {0x1p-1F,        0x1.fffffcp-5F,  0x1.555586p-9F,  0x1.c7196ep-15F,
                                0x1.6c2d3p-21F, 0x1.83a5b6p-28F, 0x1.2b57dep-35F, 0x1.3db4bap-43F,
                                0x1.773e8p-51F, 0x1.a8d03ep-62F, 0x1.2f08dp-67F};
static const Real I1_LARGE[] = {0x1.988454p-2F, -0x1.32649p-3F,  -0x1.7dac7p-5F,
                                -0x1.7262cp-5F, -0x1.dba296p-9F, -0x1.94881ep-2F};
#else
static const Real I0_SMALL[] = {0x1p+0,
                                0x1.ffffffffffffep-3,
                                0x1.0000000000021p-6,
                                0x1.c71c71c71c1a2p-12,
                                0x1.c71c71c7235cdp-18,
                                0x1.234567895c971p-24,
                                0x1.02e85c0d08eddp-31,
                                0x1.522a43a163988p-39,
                                0x1.522a4860bd7dp-47,
                                0x1.0b31088e53278p-55,
                                0x1.5603cbebecb2p-64,
                                0x1.69b3c631a99b1p-73,
                                0x1.423f861f1604p-82,
                                0x1.e039cf6c03c5dp-92,
                                0x1.57862243fffadp-101,
                                0x1.e0cf7ec43222fp-112,
                                0x1.5a35dbef05c3ap-120};
static const Real I0_LARGE[] = {
    0x1.9884533d43651p-2,  0x1.9884533d40c09p-5,   0x1.cb94ddb7b12cbp-6,  0x1.debaf1ca91ac5p-6,
    0x1.6e96cd8b2414ap-5,  0x1.6e2aed7f65fd3p-4,   0x1.74b8bfae4219bp-2,  -0x1.4aba3ca0048c3p+3,
    0x1.4f8cbc86863dap+9,  -0x1.e2987b434ef1ap+14, 0x1.0d35639641f8ap+20, -0x1.d39bfeed5c55ep+24,
    0x1.3d4c778032d42p+29, -0x1.4fddae212e84p+33,  0x1.1366b2bc9a012p+37, -0x1.59425597d207ap+40,
    0x1.43b648ca488a5p+43, -0x1.b639b707fc5fp+45,  0x1.9393f223f71bcp+47, -0x1.c3c3a5e07fe61p+48,
    0x1.cf589584d2c3fp+48};
static const Real I1_SMALL[] = {0x1p-1,
                                0x1.fffffffffffffp-5,
                                0x1.555555555556dp-9,
                                0x1.c71c71c71c3fcp-15,
                                0x1.6c16c16c1a15ep-21,
                                0x1.845c8a0ca25dp-28,
                                0x1.27e4fb7ae455fp-35,
                                0x1.522a43bbb38acp-43,
                                0x1.2c975badc2cf6p-51,
                                0x1.ab81b82f4b967p-60,
                                0x1.f179276662418p-69,
                                0x1.e24ae84a0aae5p-78,
                                0x1.8c7b32f4ced48p-87,
                                0x1.12f15f5f0e6cep-96,
                                0x1.6ba06a08944f1p-106,
                                0x1.f270c739cfe8ap-117,
                                0x1.3f9a5ed85e10bp-125};
static const Real I1_LARGE[] = {
    0x1.9884533d43651p-2,   -0x1.32633e6df31b7p-3, -0x1.7efc0e02f15ffp-5,  -0x1.4f1c94b85f104p-5,
    -0x1.d73a53be8e519p-5,  -0x1.c6acb1f1bb237p-4, -0x1.096427b1b6bdbp-2,  -0x1.cb3c50b8e06fdp-3,
    -0x1.d280bea029eaep+6,  0x1.09f255ab47c4dp+13, -0x1.8ccb52ebf15c9p+18, 0x1.a3c0a4f374dbdp+23,
    -0x1.4894ecdec915dp+28, 0x1.8317c67fbc1eap+32, -0x1.5869ea8251db2p+36, 0x1.cbccfb53e563ep+39,
    -0x1.c487420cdc7ffp+42, 0x1.3deba02d22e7ap+45, -0x1.2d2d942ecd31cp+47, 0x1.5856dc1c7d519p+48,
    -0x1.66ac13a945e9ep+48};
#endif
