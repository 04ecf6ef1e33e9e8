/* The kernel for real sums that every processor can run. */
#define KERNEL tw_relax_real
#define WHOLE 0
#define VECTOR_BYTES 16
#define TARGET
#include "sweep/kernel/relax.h"
