// Written by ../fit.py. A polynomial starts with its constant term.
#if IS_FLOAT
static const Real ERFCX[] = {0x1.1ba038p-3F,   -0x1.7bf5dap-5F,  -0x1.5407ap-4F,  0x1.4ff922p-4F,
                             -0x1.bc2fb4p-6F,  -0x1.06c1e4p-8F,  0x1.1e13d6p-8F,  0x1.3f01dep-11F,
                             -0x1.82504ap-11F, -0x1.76d4e2p-13F, 0x1.e0b996p-14F, 0x1.0924bep-15F,
                             -0x1.7b466cp-17F};
static const Real INVERSE_CENTRE[] = {
    0x1.8244b4p-2F,  0x1.ff8668p-3F,   -0x1.01f722p-9F, -0x1.bb9828p-10F, 0x1.c4c912p-13F,
    0x1.fee5cep-18F, -0x1.45e858p-18F, 0x1.446988p-22F, 0x1.16de88p-24F,  -0x1.4a8dap-27F};
static const Real INVERSE_SLOPE[] = {-0x1.481f86p-5F,  0x1.95e806p-7F,   -0x1.6cda3p-9F,
                                     0x1.f9a29ap-12F,  -0x1.834122p-15F, -0x1.33df86p-17F,
                                     0x1.d2a4bcp-18F,  -0x1.acc12cp-19F, 0x1.64bc68p-20F,
                                     -0x1.783988p-23F, -0x1.d7cb16p-24F, 0x1.171086p-25F};
static const Real INVERSE_TAIL[] = {-0x1.074442p-7F, 0x1.9f5d82p-8F,  -0x1.3abc98p-9F,
                                    0x1.ab30d2p-12F, -0x1.1dc4dp-13F, -0x1.1524p-15F};
#else
static const Real ERFCX[] = {
    0x1.dd2c8b74febf6p-4,   -0x1.1df1ad154a287p-4,  0x1.f7f5df66fd93ap-8,   0x1.16ecefcfa4d75p-5,
    -0x1.9ddb23c3e93a3p-5,  0x1.7fee004e1e5e5p-5,   -0x1.0fb06dfe49ae1p-5,  0x1.3079edf524bfp-6,
    -0x1.09623884a7485p-7,  0x1.49c672df1ac9p-9,    -0x1.8d4a9a5902a07p-12, -0x1.a1df5d4974bddp-14,
    0x1.3be0437d55827p-14,  -0x1.99538ddc9a65dp-17, -0x1.7884f8eb69c2dp-18, 0x1.7ef6eaa3f0f09p-19,
    0x1.394af2904eec7p-23,  -0x1.b8d3f744bcc24p-22, 0x1.4d8f911ad229cp-25,  0x1.c8c1706da9c6bp-25,
    -0x1.6350e62a74832p-27, -0x1.a8579f5d7764cp-28, 0x1.b9b1f37d0632p-30,   0x1.001a5108cf61fp-31,
    -0x1.2c32160d7f3a8p-33};
static const Real INVERSE_CENTRE[] = {
    0x1.8244b4540a1adp-2,   0x1.ff8666bb1460ep-3,   -0x1.01f7f04aa43fbp-9,  -0x1.bb9627a1f0f8ep-10,
    0x1.c4dab7c61285ap-13,  0x1.fcca0b2c02c29p-18,  -0x1.471ec4df449fep-18, 0x1.545099143b5a5p-22,
    0x1.289ea54a2e446p-24,  -0x1.bb1addc77158fp-27, -0x1.19d8935397f3cp-32, 0x1.432bfcdb5eb42p-32,
    -0x1.757b02a090dcep-36, -0x1.30e1b4c45ecd5p-38, 0x1.db0a9974ee115p-41,  0x1.3caa447718734p-46,
    -0x1.5d207de59b1b2p-46, 0x1.614d5c73f08b2p-50,  0x1.2bb47cfb61732p-52,  -0x1.3c4396a1b9b5ap-55};
static const Real INVERSE_SLOPE[] = {
    -0x1.481f8bb2dc15ap-5,  0x1.95e7d8ae96564p-7,   -0x1.6cd3dad21c1cbp-9,  0x1.f9c5cd9b91776p-12,
    -0x1.884dc43ee1abfp-15, -0x1.3b2b9fdf6fe4cp-17, 0x1.01cf79adbfe16p-17,  -0x1.9b774a9bd8d6cp-19,
    0x1.ea16f51efe81bp-21,  -0x1.95d3f0c1ab9eap-23, 0x1.3c6d2f4ff865bp-28,  0x1.55646a1e1a2b7p-26,
    -0x1.937e910c67ff5p-27, 0x1.11b48cfe49c57p-28,  -0x1.73f7da86eac25p-31, -0x1.2044c7d7b3999p-33,
    0x1.4717d56774b5cp-33,  -0x1.0ab1b8e5e008ap-34, 0x1.87bddfa7f4c6ap-37,  0x1.82eb02d98902ep-39,
    -0x1.fef85ee25187p-40,  -0x1.5c105606fda01p-49, -0x1.19516ccec84a2p-46, 0x1.57cda4c29af68p-43,
    -0x1.812aef38ff0cbp-46, -0x1.11b1164c19266p-45, 0x1.14b942e4828ep-47,   0x1.49f82bcaaee32p-49,
    -0x1.b9a6843b32a76p-51, -0x1.28d481aca5858p-54, 0x1.ed321a17b502ap-56};
static const Real INVERSE_TAIL[] = {
    -0x1.0731b15fafbc8p-7,  0x1.a0904b36b4d6fp-8,   -0x1.32fae6a7e8ccap-9,  0x1.07a44383b948bp-11,
    -0x1.dad8605fa63dep-15, -0x1.3b06d2988bda9p-19, 0x1.5cfdd76767ee2p-19,  -0x1.61a4b5fadeep-21,
    0x1.d149d5a4e4699p-24,  -0x1.9c875c42d2789p-27, 0x1.053834e920facp-31,  0x1.79d031612be68p-33,
    -0x1.f66526ca5a764p-35, 0x1.7bafd4f7b82a6p-37,  -0x1.8aa612d0cfd8dp-40, 0x1.19986c1b47cap-44,
    0x1.07d1593ef4ceep-45,  -0x1.bbf999328ced8p-48};
#endif
