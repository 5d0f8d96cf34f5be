# For sed -E. Adds __restrict__ to every pointer parameter of every kernel.
/^__global__/ {
  :signature
  /\)/ !{
    N
    b signature
  }
  s/\*( *__restrict__ +)?/*__restrict__ /g
}
