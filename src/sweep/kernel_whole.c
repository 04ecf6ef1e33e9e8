/* The kernel for whole sums that every processor can run. */
#define KERNEL tw_relax_whole
#define WHOLE 1
#define VECTOR_BYTES 16
#define TARGET
#include "sweep/kernel/relax.h"
