/* Sequentially consistent atomics. MSVC has no usable <stdatomic.h>. */
#ifndef TW_BASE_ATOMIC_H
#define TW_BASE_ATOMIC_H

#include "base/compiler.h"

/* As wide as a pointer, which it may hold. */
typedef struct tw_atomic {
    volatile intptr_t value;
} tw_atomic;

/* Sets `atomic` to `desired` if it holds `expected`. */
static TW_INLINE bool tw_atomic_swap_if(tw_atomic *atomic, intptr_t expected, intptr_t desired) {
#if defined(__GNUC__)
    return __atomic_compare_exchange_n(&atomic->value, &expected, desired, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
#else
    return _InterlockedCompareExchangePointer((void *volatile *)&atomic->value, (void *)desired,
                                              (void *)expected) == (void *)expected;
#endif
}

static TW_INLINE intptr_t tw_atomic_load(const tw_atomic *atomic) {
#if defined(__GNUC__)
    return __atomic_load_n(&atomic->value, __ATOMIC_SEQ_CST);
#else
    return (intptr_t)_InterlockedCompareExchangePointer((void *volatile *)&atomic->value, 0, 0);
#endif
}

static TW_INLINE void tw_atomic_store(tw_atomic *atomic, intptr_t value) {
#if defined(__GNUC__)
    __atomic_store_n(&atomic->value, value, __ATOMIC_SEQ_CST);
#else
    _InterlockedExchangePointer((void *volatile *)&atomic->value, (void *)value);
#endif
}

/* Returns the value from before. */
static TW_INLINE intptr_t tw_atomic_add(tw_atomic *atomic, intptr_t amount) {
#if defined(__GNUC__)
    return __atomic_fetch_add(&atomic->value, amount, __ATOMIC_SEQ_CST);
#else
    intptr_t before;
    do
        before = atomic->value;
    while (!tw_atomic_swap_if(atomic, before, before + amount));
    return before;
#endif
}

/* One turn of a waiting loop. */
static TW_INLINE void tw_pause(void) {
#if defined(__GNUC__) && defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__GNUC__) && defined(__aarch64__)
    __asm__ volatile("yield");
#elif defined(_M_X64)
    _mm_pause();
#endif
}

#endif
