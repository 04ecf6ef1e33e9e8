/* A vector of sums, one lane for each block, and the few operations that the kernel needs.
 *
 * The including file defines WHOLE (1 or 0), VECTOR_BYTES and TARGET. */
#ifndef TW_SWEEP_KERNEL_LANES_H
#define TW_SWEEP_KERNEL_LANES_H

#include "sweep/kernel.h"

#include <float.h>

#define INLINE static TW_INLINE TARGET

#if WHOLE
typedef uint32_t lane;
typedef uint32_t lane_bits;
typedef int32_t signed_lane;
#define LANE_BYTES 4
#define NEVER 0x7FFFFFFFU /* the sum of two does not wrap */
#define GREATEST_SUM (NEVER - 1)
#else
typedef double lane;
typedef uint64_t lane_bits;
typedef double signed_lane;
#define LANE_BYTES 8
#define NEVER ((double)INFINITY)
#define GREATEST_SUM DBL_MAX
#endif

#if defined(__GNUC__) && !defined(TW_NO_VECTOR)
#define LANES (VECTOR_BYTES / LANE_BYTES)
#define VECTOR_OF(type) type __attribute__((vector_size(VECTOR_BYTES), may_alias))
#define WHERE(comparison) ((bits)(comparison))
#else
#define LANES 1
#define VECTOR_OF(type) type
#define WHERE(comparison) ((bits)0 - (bits)(comparison))
#endif

#if LANES > 1 && defined(__x86_64__)
#include <immintrin.h>
#endif

typedef VECTOR_OF(lane) vector;
typedef VECTOR_OF(lane_bits) bits;
typedef VECTOR_OF(signed_lane) signed_vector;

typedef union lanes {
    vector all;
    bits raw;
    lane each[LANES];
    lane_bits each_raw[LANES];
} lanes;

INLINE bits bits_of(vector value) {
    return (lanes){.all = value}.raw;
}

INLINE vector vector_of(bits raw) {
    return (lanes){.raw = raw}.all;
}

INLINE vector all(lane value) {
    return value - (vector){0};
}

INLINE vector choose(bits where, vector yes, vector no) {
    return vector_of((where & bits_of(yes)) | (~where & bits_of(no)));
}

/* GCC does not find the minimum and maximum instructions by itself. */
#if LANES > 1 && VECTOR_BYTES == 64
#define EXTREME(name, order, a, b) _mm512_##name##_pd(a, b)
#elif LANES > 1 && VECTOR_BYTES == 32 && WHOLE
#define EXTREME(name, order, a, b) (vector) _mm256_##name##_epu32((__m256i)(a), (__m256i)(b))
#elif LANES > 1 && VECTOR_BYTES == 32
#define EXTREME(name, order, a, b) _mm256_##name##_pd(a, b)
#elif LANES > 1 && defined(__x86_64__) && !WHOLE
#define EXTREME(name, order, a, b) _mm_##name##_pd(a, b)
#elif LANES > 1
#define EXTREME(name, order, a, b) choose(WHERE(order), a, b)
#else
#define EXTREME(name, order, a, b) ((order) ? (a) : (b))
#endif

/* Gives `b` where `a` is NaN. */
INLINE vector least(vector a, vector b) {
    return EXTREME(min, a < b, a, b);
}

INLINE vector greatest(vector a, vector b) {
    return EXTREME(max, a > b, a, b);
}

/* 0 in place of a difference that went below 0. */
INLINE vector if_positive(vector difference) {
    return vector_of(bits_of(difference) & WHERE((signed_vector)difference > 0));
}

INLINE bool any(bits raw) {
    lanes value = {.raw = raw};
    lane_bits merged = 0;
    for (int i = 0; i < LANES; i++)
        merged |= value.each_raw[i];
    return merged != 0;
}

INLINE vector load_lanes(const lane *from) {
    vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* GCC widens narrow vectors piece by piece unless it is given the instruction. */
INLINE bits load_bytes(const uint8_t *from) {
#if LANES == 8
    __m128i narrow = _mm_loadl_epi64((const __m128i *)from);
#if WHOLE
    return (bits)_mm256_cvtepu8_epi32(narrow);
#else
    return (bits)_mm512_cvtepu8_epi64(narrow);
#endif
#else
    lanes wide;
    for (int i = 0; i < LANES; i++)
        wide.each_raw[i] = from[i];
    return wide.raw;
#endif
}

INLINE vector load_shorts(const int16_t *from) {
#if LANES == 8
    __m256i wide = _mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from));
#if WHOLE
    return (vector)wide;
#else
    return _mm512_cvtepi32_pd(wide);
#endif
#else
    lanes wide;
    for (int i = 0; i < LANES; i++)
        wide.each[i] = (lane)from[i];
    return wide.all;
#endif
}

/* Stops the compiler from regrouping the operations on either side, which lengthens the chain that
 * a scan waits for and runs it out of registers. */
#if LANES > 1 && defined(__x86_64__)
#define KEEP_APART(value) __asm__("" : "+v"(value))
#else
#define KEEP_APART(value) ((void)0)
#endif

#if defined(__clang__)
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (bits){__VA_ARGS__})
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare. */
#define EACH_LANE(i) TW_UNROLL for (int i = 0; i < LANES; i++)

/* Mixes each pair of vectors that lie `apart` from each other, by two lists of lanes. */
#define MIX(square, apart, first, second)                                                          \
    EACH_LANE (i) {                                                                                \
        if (i & (apart))                                                                           \
            continue;                                                                              \
        vector a = (square)[i], b = (square)[i + (apart)];                                         \
        (square)[i] = SHUFFLE(a, b, first);                                                        \
        (square)[i + (apart)] = SHUFFLE(a, b, second);                                             \
    }
#define OF(...) __VA_ARGS__

/* Turns LANES vectors about their diagonal. */
INLINE void transpose(vector square[LANES]) {
#if LANES == 8
    MIX(square, 2, OF(0, 8, 1, 9, 4, 12, 5, 13), OF(2, 10, 3, 11, 6, 14, 7, 15))
    MIX(square, 1, OF(0, 8, 1, 9, 4, 12, 5, 13), OF(2, 10, 3, 11, 6, 14, 7, 15))
    MIX(square, 4, OF(0, 1, 2, 3, 8, 9, 10, 11), OF(4, 5, 6, 7, 12, 13, 14, 15))
#elif LANES == 4 && WHOLE
    MIX(square, 2, OF(0, 4, 1, 5), OF(2, 6, 3, 7))
    MIX(square, 1, OF(0, 4, 1, 5), OF(2, 6, 3, 7))
#elif LANES == 4
    MIX(square, 1, OF(0, 4, 2, 6), OF(1, 5, 3, 7))
    MIX(square, 2, OF(0, 1, 4, 5), OF(2, 3, 6, 7))
#elif LANES == 2
    MIX(square, 1, OF(0, 2), OF(1, 3))
#else
    (void)square;
#endif
}

#endif
