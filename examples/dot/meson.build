# meson setup build && meson compile -C build && build/dot
project('dot', 'c')

runtime = dependency('gpucc')
gpucc = find_program('gpucc')

kernels = custom_target(
  'kernels',
  input: 'kernels.c',
  output: ['kernels.o', 'kernels.h'],
  depfile: 'kernels.d',
  command: [gpucc, '@INPUT@', '-o', '@OUTPUT0@', '--header', '@OUTPUT1@', '-MD', '-MF', '@DEPFILE@'],
)

executable('dot', 'main.c', kernels, dependencies: runtime)
