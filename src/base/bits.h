/* Eight bytes at a time in one word. */
#ifndef TW_BASE_BITS_H
#define TW_BASE_BITS_H

#include "base/compiler.h"

#define TW_EACH_BYTE UINT64_C(0x0101010101010101)

/* The first byte is the lowest. Compilers make this one load. */
static TW_INLINE uint64_t tw_eight_bytes(const uint8_t *bytes) {
    return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
           (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

/* The lowest bit of each byte, as eight bits. */
static TW_INLINE uint64_t tw_gather_bits(uint64_t bytes) {
    return (bytes & TW_EACH_BYTE) * UINT64_C(0x0102040810204080) >> 56;
}

/* A bit for each byte that equals `value`. */
static TW_INLINE uint64_t tw_match_bytes(uint64_t bytes, uint8_t value) {
    uint64_t differing = bytes ^ value * TW_EACH_BYTE;
    return tw_gather_bits(~(((differing | 0x80 * TW_EACH_BYTE) - TW_EACH_BYTE) | differing) >> 7);
}

/* Without an instruction to rely on, the builtin would be a library call. */
static TW_INLINE uint32_t tw_count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x55 * TW_EACH_BYTE;
    bits = (bits & 0x33 * TW_EACH_BYTE) + (bits >> 2 & 0x33 * TW_EACH_BYTE);
    bits = (bits + (bits >> 4)) & 0x0F * TW_EACH_BYTE;
    return (uint32_t)(bits * TW_EACH_BYTE >> 56);
}

#endif
