/* The kernel for real sums with AVX2. */
#include "sweep/kernel.h"

#if TW_AVX2
#define KERNEL tw_relax_real_avx2
#define WHOLE 0
#define VECTOR_BYTES 32
#define TARGET TW_TARGET_AVX2
#include "sweep/kernel/relax.h"
#endif
