/* The kernel for whole sums with AVX2. */
#include "sweep/kernel.h"

#if TW_AVX2
#define KERNEL tw_relax_whole_avx2
#define WHOLE 1
#define VECTOR_BYTES 32
#define TARGET TW_TARGET_AVX2
#include "sweep/kernel/relax.h"
#endif
