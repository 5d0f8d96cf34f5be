// Written by ../fit.py. A polynomial starts with its constant term.
#if IS_FLOAT
static const Real RECIPROCAL[] = {0x1.2788dp-1F,  -0x1.4fcf4p-1F,  -0x1.5817bep-5F,
                                  0x1.551268p-3F, -0x1.598a68p-5F, -0x1.3b9d0cp-7F,
                                  0x1.d1d40cp-8F, -0x1.209eecp-10F};
static const Real LOG_NEAR_1[] = {-0x1.2788dp-1F,  0x1.a51a62p-1F, -0x1.9a4d38p-2F, 0x1.151696p-2F,
                                  -0x1.a8c094p-3F, 0x1.5a696cp-3F, -0x1.266b28p-3F, 0x1.0c357ap-3F,
                                  -0x1.d8241cp-4F, 0x1.0dfa5ep-4F, -0x1.068abep-4F, 0x1.6e2b24p-3F,
                                  -0x1.449d62p-3F};
static const Real LOG_NEAR_2[] = {0x1.b0ee6p-2F,   0x1.4a34ccp-2F,  -0x1.13df96p-4F,
                                  0x1.51347ap-6F,  -0x1.e470b6p-8F, 0x1.799444p-9F,
                                  -0x1.2e757p-10F, 0x1.28fafap-11F, -0x1.47878p-12F};
static const Real STIRLING[] = {0x1.55554ep-4F, -0x1.6a7144p-9F};
#else
static const Real RECIPROCAL[] = {
    0x1.2788cfc6fb619p-1,   -0x1.4fcf4026afa2bp-1,  -0x1.5815e8fa270cfp-5,  0x1.5512320b43977p-3,
    -0x1.59af103c3234fp-5,  -0x1.3b4af28379cb7p-7,  0x1.d919c5268989dp-8,   -0x1.3171136ad5845p-10,
    -0x1.c364fc14525e1p-13, 0x1.0c8aa84738adep-13,  -0x1.51cf187d2b631p-16, -0x1.5028bc6785cecp-20,
    0x1.304af0499594ap-20,  -0x1.af6155e2bd02bp-23, 0x1.4e015c09e1061p-28};
static const Real LOG_NEAR_1[] = {
    -0x1.2788cfc6fb619p-1, 0x1.a51a6625307d5p-1,  -0x1.9a4d55beab30dp-2, 0x1.151322ac7d231p-2,
    -0x1.a8b9c17a9a022p-3, 0x1.5b40cb106d0dfp-3,  -0x1.2703a1e2aebadp-3, 0x1.010b369962d0fp-3,
    -0x1.c8066dcc6c587p-4, 0x1.9a01e905ef486p-4,  -0x1.748c8b78f8687p-4, 0x1.556a7081f5e94p-4,
    -0x1.3b163af6835d2p-4, 0x1.249b0bc912deep-4,  -0x1.117bfe1159d95p-4, 0x1.ffddabfa84f47p-5,
    -0x1.d9e0a2326c9b8p-5, 0x1.c63e0b9e7ab9cp-5,  -0x1.e5850bb98d454p-5, 0x1.ab000596d4396p-5,
    -0x1.104647a3474fep-6, 0x1.f2bc96080c454p-6,  -0x1.1ecbad1985a6p-3,  0x1.9e554e6e899f6p-4,
    0x1.2b3a35a725a32p-3,  -0x1.8ba210b39d662p-4, -0x1.c3cdff45df94p-3,  0x1.7e919d856eda4p-3};
static const Real LOG_NEAR_2[] = {
    0x1.b0ee6072093cep-2,   0x1.4a34cc4a60fa8p-2,  -0x1.13e001a557546p-4,  0x1.51322ac7d7089p-6,
    -0x1.e404fc21dc4b6p-8,  0x1.7add6eaff3597p-9,  -0x1.38ac5bfba010ep-10, 0x1.0b36ae9863dc7p-11,
    -0x1.d3fd6b14c42b3p-13, 0x1.a1281cd862ac2p-14, -0x1.78d8e91186e2cp-15, 0x1.57ff691cbd46cp-16,
    -0x1.3d4dea6ab3aadp-17, 0x1.26bf71989bc21p-18, -0x1.08f3a50ceeacap-19, 0x1.e4f61a7fbd59ep-21,
    -0x1.381f9c81e24a4p-21, 0x1.3c1cb627b2b55p-22};
static const Real STIRLING[] = {0x1.5555555555553p-4,  -0x1.6c16c16bba497p-9,
                                0x1.a019fd4d7600ep-11, -0x1.380ecd0a87638p-11,
                                0x1.b6fe62ec1bceep-11, -0x1.b169cba812eebp-10};
#endif
