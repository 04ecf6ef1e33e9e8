/* The kernel for real sums with AVX-512, which gives them eight lanes too. */
#include "sweep/kernel.h"

#if TW_AVX2
#define KERNEL tw_relax_real_avx512
#define WHOLE 0
#define VECTOR_BYTES 64
#define TARGET __attribute__((target("avx512f,avx512dq,avx512vl,avx512bw")))
#include "sweep/kernel/relax.h"
#endif
