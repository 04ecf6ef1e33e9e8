#include "sweep/kernel.h"

int tw_list_kernels(bool whole, tw_kernel *kernels[3]) {
    int count = 0;
    kernels[count++] = whole ? tw_relax_whole : tw_relax_real;
#if TW_AVX2
    if (tw_has_avx2())
        kernels[count++] = whole ? tw_relax_whole_avx2 : tw_relax_real_avx2;
    if (!whole && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw"))
        kernels[count++] = tw_relax_real_avx512;
#endif
    return count;
}
