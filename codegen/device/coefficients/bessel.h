// Written by ../fit.py. A polynomial starts with its constant term.
#if IS_FLOAT
static const Real J0_SMALL[] = {0x1p+0F,          -0x1.fffffep-3F, 0x1.ffff96p-7F,
                                -0x1.c70e22p-12F, 0x1.c567eep-18F, -0x1.0b4fd2p-24F};
static const Real Y0_SMALL[] = {0x1.750812p-3F, -0x1.12583cp-6F, 0x1.26874p-11F, -0x1.4b4018p-17F,
                                0x1.afaa3ap-24F};
static const Real J0_ZEROS[] = {0x1.33d152p+1F,   0x1.d2e368p-24F, 0x1.6148f6p+2F,
                                -0x1.34f46ep-24F, 0x1.14eb56p+3F,  0x1.999bdap-22F};
static const Real J0_MIDDLE[] = {-0x1.270582p-5F,  0x1.3af114p-10F,  0x1.07a37p-9F,
                                 -0x1.d1dbd4p-15F, -0x1.867d0ap-15F, 0x1.253bb6p-20F,
                                 0x1.483d7ep-21F,  -0x1.a86382p-27F, -0x1.672cecp-28F,
                                 0x1.691fb2p-34F,  0x1.0134dap-35F};
static const Real Y0_ZEROS[] = {0x1.c982ecp-1F,  -0x1.cafa06p-27F, 0x1.fa9534p+1F,
                                0x1.b30ad4p-24F, 0x1.c581dcp+2F,   0x1.39c84p-24F};
static const Real Y0_MIDDLE[] = {
    0x1.1b0f8ap-5F,   -0x1.1493acp-7F,  -0x1.fe5132p-11F, 0x1.31a3a6p-12F,  0x1.4b7c9cp-16F,
    -0x1.a0588ap-18F, -0x1.b06e96p-26F, 0x1.50a222p-25F,  0x1.57d718p-28F,  -0x1.c8b118p-30F,
    0x1.808f6ep-33F,  0x1.1103f2p-35F,  -0x1.6536bap-40F, -0x1.2f377ap-38F, 0x1.861fdcp-41F};
static const Real P0[] = {0x1.20dd74p-1F, -0x1.44d562p-5F, 0x1.f0fb18p-5F, -0x1.654f26p-3F};
static const Real Q0[] = {-0x1.20dd74p-4F, 0x1.5273aap-5F, -0x1.0134a8p-3F, 0x1.5c097cp-1F};
static const Real J1_SMALL[] = {0x1p-1F,          -0x1p-4F,        0x1.55554ap-9F,
                                -0x1.c7177ap-15F, 0x1.6b558cp-21F, -0x1.6ba6d2p-28F};
static const Real Y1_SMALL[] = {0x1.0e14bep-3F,  0x1.06994p-6F,    -0x1.7c2f1ep-10F,
                                0x1.5bcd6ep-15F, -0x1.515986p-21F, 0x1.9dee22p-28F};
static const Real J1_ZEROS[] = {0x1.ea7558p+1F,   -0x1.4a121ep-24F, 0x1.c0ff6p+2F,
                                -0x1.8971b6p-23F, 0x1.458d0ep+3F,   -0x1.e8407ap-22F};
static const Real J1_MIDDLE[] = {-0x1.b88e3ep-6F,  -0x1.357ebep-8F,  0x1.5b2092p-10F,
                                 0x1.bf7c1ep-13F,  -0x1.d29426p-16F, -0x1.14fff8p-18F,
                                 0x1.6b0998p-22F,  0x1.8eb4a4p-25F,  -0x1.72f4dap-29F,
                                 -0x1.799614p-32F, 0x1.e383dep-37F,  0x1.c32b96p-40F};
static const Real Y1_ZEROS[] = {0x1.193beep+1F,  -0x1.6401b8p-24F, 0x1.5b7fe4p+2F,
                                0x1.d0f606p-23F, 0x1.13127ap+3F,   0x1.cc2d36p-22F};
static const Real Y1_MIDDLE[] = {
    0x1.17b17ep-5F,   -0x1.532544p-10F, -0x1.e5167ap-10F, 0x1.5b547ap-15F,  0x1.80e60cp-15F,
    -0x1.6221bcp-20F, -0x1.155b8ap-21F, -0x1.a3a4f2p-31F, 0x1.119b5cp-27F,  -0x1.58ad64p-30F,
    0x1.309998p-33F,  0x1.aad72cp-35F,  -0x1.553f3ep-38F, -0x1.5d6d04p-38F, 0x1.e6ce3ep-41F};
static const Real P1[] = {0x1.20dd76p-1F, 0x1.0ebe04p-4F, -0x1.426d4p-4F, 0x1.cc3fb6p-3F};
static const Real Q1[] = {0x1.b14c2ep-3F, -0x1.d9d1d2p-5F, 0x1.39e728p-3F, -0x1.8d37eap-1F};
#else
static const Real J0_SMALL[] = {0x1p+0,
                                -0x1p-2,
                                0x1.ffffffffffffp-7,
                                -0x1.c71c71c71bd58p-12,
                                0x1.c71c71c6d1727p-18,
                                -0x1.23456776bb297p-24,
                                0x1.02e8566eff3acp-31,
                                -0x1.52284180dbadbp-39,
                                0x1.51bbca7b60d62p-47,
                                -0x1.fc2fb595d681fp-56};
static const Real Y0_SMALL[] = {
    0x1.750811790a13cp-3,   -0x1.12583f4a4abbep-6,  0x1.268a9aaaea832p-11,
    -0x1.4c030d9967a6cp-17, 0x1.cf0413b9217f7p-24,  -0x1.b796f95144fdbp-31,
    0x1.2eb2168c24022p-38,  -0x1.3bec5ddca1554p-46, 0x1.ed53efba6f901p-55};
static const Real J0_ZEROS[] = {0x1.33d152e971b4p+1,  -0x1.0f539d7da258ep-53,
                                0x1.6148f5b2c2e45p+2, 0x1.75054cd60a517p-54,
                                0x1.14eb56cccdecap+3, -0x1.51970714c7c25p-52};
static const Real J0_MIDDLE[] = {
    -0x1.2705817098851p-5,  0x1.3af11933e0b93p-10, 0x1.07a35fac8d74ep-9,  -0x1.d1dd4f3c1f68fp-15,
    -0x1.867b1860ef1ddp-15, 0x1.2558f99b5fab2p-20, 0x1.482afc38edcaap-21, -0x1.ac139c19f0131p-27,
    -0x1.6773b31b7d24ep-28, 0x1.9dd04fbbe29b4p-34, 0x1.1628ab90e1789p-35, -0x1.1e5c9137c21c5p-41,
    -0x1.40fb462a17fb9p-43, 0x1.2aaa479ea4276p-49, 0x1.1f0dbe5cc9a93p-51, -0x1.e567bdee8425fp-58,
    -0x1.97ca71e6c6b5ap-60, 0x1.23e4f833f315cp-66, 0x1.ad97c96f8e378p-69};
static const Real Y0_ZEROS[] = {0x1.c982eb8d417eap-1, 0x1.ea9d270347f83p-56,
                                0x1.fa9534d98569cp+1, -0x1.f06ae7804384ep-54,
                                0x1.c581dc4e72103p+2, -0x1.9774a495f56cfp-54};
static const Real Y0_MIDDLE[] = {
    0x1.1b0f89d9b3e0fp-5,  -0x1.1493aa5ef9b8dp-7,  -0x1.fe5101d8572dp-11,  0x1.31a2d3e44a6e4p-12,
    0x1.4b75d1ca87b64p-16, -0x1.a01bf1631b036p-18, -0x1.a657310de6e7dp-26, 0x1.41713482bef67p-25,
    0x1.55eed508d7b07p-28, -0x1.4e94f6fd4e323p-30, 0x1.4057fb67b5ba6p-33,  -0x1.c7d5de593aa44p-36,
    0x1.78e1529cc03b3p-38, -0x1.20e9a11ad1bcbp-40, 0x1.b4fe487ccc604p-43,  -0x1.51abcea749a9bp-45,
    0x1.0379a6fc4d29ep-47, -0x1.649e2c673ccb7p-50, 0x1.0efe7c52a7606p-52,  -0x1.7baff7130219bp-54,
    0x1.295ca6f327dccp-56, 0x1.238d2fe25603fp-58,  -0x1.c3a1e40e14fa1p-61, -0x1.f38cfcf04af45p-61,
    0x1.7bb2577bcf097p-63, 0x1.4f007a4209c13p-64,  -0x1.f7491cc259d72p-67, -0x1.6e10a1fd93f98p-68,
    0x1.130dd9525e0b8p-70, 0x1.c1d0d8c39a733p-73,  -0x1.529fcb9c6099ep-75, -0x1.2a2bd48fb0287p-78,
    0x1.c4e9350b6b9p-81};
static const Real P0[] = {0x1.20dd750429b6dp-1,   -0x1.44f923a4a811dp-5,  0x1.032cb1c03409dp-4,
                          -0x1.4ac01dd89ee16p-2,  0x1.b69253b8b0d34p+1,   -0x1.eeb55ee4b383cp+5,
                          0x1.9cfd6ceccd5f1p+10,  -0x1.b08f7bc57b05ep+15, 0x1.cc3ba5a31f338p+20,
                          -0x1.929c2dc991c0cp+25, 0x1.d5eacc7b8fb9dp+29,  -0x1.05e2d6cba868ap+33};
static const Real Q0[] = {-0x1.20dd750429b6cp-4, 0x1.52838520d393cp-5,   -0x1.066a0d8e084c4p-3,
                          0x1.f31438bc5fcadp-1,  -0x1.b81c8bf43c347p+3,  0x1.36351346faf4fp+8,
                          -0x1.395643765e36p+13, 0x1.8db0f3ed66158p+18,  -0x1.0a6d81ae0ef37p+24,
                          0x1.3b901473ea3dcp+29, -0x1.1ab50055b0822p+34, 0x1.4421803c06bfbp+38,
                          -0x1.5c556c3ccc461p+41};
static const Real J1_SMALL[] = {0x1p-1,
                                -0x1.ffffffffffff2p-5,
                                0x1.5555555554e9fp-9,
                                -0x1.c71c71c6d51d5p-15,
                                0x1.6c16c154fb8f1p-21,
                                -0x1.845c81b78f89dp-28,
                                0x1.27e338d32593ep-35,
                                -0x1.51bb482fca45p-43,
                                0x1.1dcc2ace81efap-51};
static const Real Y1_SMALL[] = {
    0x1.0e14beba09e96p-3,   0x1.069922dcaf0bfp-6,  -0x1.7c2ca06d8da0fp-10, 0x1.5ba2f20a2f5f3p-15,
    -0x1.4f29405ead95dp-21, 0x1.96551a4efca13p-28, -0x1.549c4a5fe543p-35,  0x1.a382386ed65f6p-43,
    -0x1.8752b8a4f6a31p-51, 0x1.b157d305d2d2fp-60};
static const Real J1_ZEROS[] = {0x1.ea75575af6f09p+1, -0x1.60155a9d1b256p-53,
                                0x1.c0ff5f3b4725p+2,  -0x1.b226d9d243827p-54,
                                0x1.458d0d0bdfc29p+3, 0x1.02610a51562b6p-51};
static const Real J1_MIDDLE[] = {
    -0x1.b88e3e23cf581p-6,  -0x1.357ebe8174beep-8,  0x1.5b209858d8fcbp-10, 0x1.bf7c374290847p-13,
    -0x1.d2957e198f564p-16, -0x1.1501b50cab9eap-18, 0x1.6b297470eaf28p-22, 0x1.8eef4f839d424p-25,
    -0x1.75dd4ff3d4bf3p-29, -0x1.7da0ce75f8a1bp-32, 0x1.12e926c5c3624p-36, 0x1.05db733d2b54dp-39,
    -0x1.2ff78924d344ap-44, -0x1.0f3b5a3f18a9p-47,  0x1.062f220635fd5p-52, 0x1.b7e8495576e19p-56,
    -0x1.69a6752d17a37p-61, -0x1.1e575b9e25b2cp-64, 0x1.798014d0a8e1fp-70, 0x1.1c9de6ffc370cp-73};
static const Real Y1_ZEROS[] = {0x1.193bed4dff243p+1, -0x1.bd1e50d219bfdp-55,
                                0x1.5b7fe4e87b02ep+2, 0x1.dfe7bac228e8cp-52,
                                0x1.13127ae6169b4p+3, 0x1.479cc068d9046p-52};
static const Real Y1_MIDDLE[] = {
    0x1.17b17d7286ed5p-5,  -0x1.53253091db0ap-10,  -0x1.e5163e41cd9d4p-10, 0x1.5b4b0a6e1c9ap-15,
    0x1.80df655913c07p-15, -0x1.60d17248af775p-20, -0x1.14da1fd07bda9p-21, -0x1.af99fa771538cp-29,
    0x1.11582dceb4dd9p-27, -0x1.72b6d5485d258p-31, 0x1.848cb1f4af025p-34,  -0x1.9e0358c0c07a1p-36,
    0x1.5e06c7474f22dp-38, -0x1.1252704258241p-40, 0x1.b3d86d75bc2e6p-43,  -0x1.5eda038a189bap-45,
    0x1.2ebd2797da87ep-47, -0x1.e6c88c8e65c26p-50, 0x1.78bc021026a93p-53,  -0x1.25e4559a25f8p-55,
    0x1.a915a7d7e3338p-55, -0x1.5aebf66e1ee6bp-57, -0x1.6918d80818483p-58, 0x1.285020598b70dp-60,
    0x1.88eb0bae81d0bp-61, -0x1.40748ec5e3671p-63, -0x1.01810baea6d07p-64, 0x1.a31612f1c5a2cp-67,
    0x1.f09ddd0769467p-69, -0x1.92d216079656fp-71, -0x1.1c6a0b95cc96bp-73, 0x1.cc4187de60b73p-76,
    0x1.4f814f3af8985p-79, -0x1.0ea426e5f05cep-81};
static const Real P1[] = {0x1.20dd750429b6dp-1,   0x1.0ecf9db3e5099p-4,   -0x1.4d3976e6e09b8p-4,
                          0x1.86e31a90a10a7p-2,   -0x1.f10f34c03db49p+1,  0x1.117c1b8bf9ecp+6,
                          -0x1.c1deab948492ap+10, 0x1.d3e6950e27e65p+15,  -0x1.f1448fef1154bp+20,
                          0x1.b3e35bddec4cdp+25,  -0x1.fe6893abf340ap+29, 0x1.1d7282ecffa93p+33};
static const Real Q1[] = {0x1.b14c2f863e923p-3,   -0x1.d9eb53fac622cp-5,  0x1.40ba826020cb7p-3,
                          -0x1.1fee242a06832p+0,  0x1.ebe4846b71e4dp+3,   -0x1.53c88ae260bb5p+8,
                          0x1.529cdcc3ab08cp+13,  -0x1.aa0586a71c4b6p+18, 0x1.1be646884e07cp+24,
                          -0x1.4f378f447864cp+29, 0x1.2bc18e13fc46ep+34,  -0x1.5744dd1357f8fp+38,
                          0x1.7099daab22028p+41};
#endif
