/* A priority queue for keys that never fall below the last one taken: a radix heap (Ahuja,
 * Mehlhorn, Orlin and Tarjan, 1990) with wide digits, which suits any spread of costs.
 *
 * Entries are ordered by their rank, the top bits of the key, and the last in goes out first. Ranks
 * that share all but 12 bits with the current one have a bucket each; the rest wait in coarser
 * buckets until their turn nears. The exact functions also order by the low bits, through a binary
 * heap of the current rank, and accept keys that rounding has left slightly too low. */
#ifndef TW_SEARCH_QUEUE_H
#define TW_SEARCH_QUEUE_H

#include "base/memory.h"
#include "grid/layout.h"

enum {
    TW_NEAR_BITS = 12,
    TW_NEAR_BUCKETS = 1 << TW_NEAR_BITS,
    TW_FAR_BITS = 6,
    TW_FAR_LEVELS = 4,
    TW_BUCKETS = TW_NEAR_BUCKETS + (TW_FAR_LEVELS << TW_FAR_BITS)
};

typedef struct tw_entry {
    uint64_t key;
    tw_cell cell;
    uint32_t next; /* in its bucket or the free list, 0 at the end; in the heap, its own index */
} tw_entry;

/* Zeroed and given a `rank_shift`, it is empty. */
typedef struct tw_queue {
    TW_LIST(tw_entry) entries; /* entry 0 is unused */
    TW_LIST(tw_entry) heap;
    uint32_t free, spare; /* the free list's head and length */
    uint64_t least_key;
    uint32_t rank;
    int rank_shift;      /* at least 32; set while the queue is empty */
    uint64_t near_words; /* a bit for each word of `occupied` among the near buckets */
    uint64_t occupied[TW_BUCKETS / 64];
    uint32_t heads[TW_BUCKETS];
} tw_queue;

void tw_queue_clear(tw_queue *queue);
void tw_queue_destroy(tw_queue *queue, const tw_allocator *allocator);
bool tw_queue_grow(tw_queue *queue, const tw_allocator *allocator, uint32_t room, bool exact);
/* Moves on from an empty bucket to the lowest rank; false if there is none. */
bool tw_queue_advance(tw_queue *queue);
bool tw_queue_advance_exact(tw_queue *queue);
/* Puts a stored entry in the heap. */
void tw_queue_defer(tw_queue *queue, uint32_t index);

/* Makes room for so many pushes. `exact` must not change until the queue is cleared. */
static TW_INLINE bool tw_queue_reserve(tw_queue *queue, const tw_allocator *allocator,
                                       uint32_t room, bool exact) {
    return queue->spare >= room || tw_queue_grow(queue, allocator, room, exact);
}

/* The least key of the current rank. */
static TW_INLINE uint64_t tw_queue_floor(const tw_queue *queue) {
    return (uint64_t)queue->rank << queue->rank_shift;
}

static TW_INLINE void tw_queue_file(tw_queue *queue, uint32_t index, uint64_t key) {
    uint32_t rank = (uint32_t)(key >> queue->rank_shift);
    uint32_t bucket = rank % TW_NEAR_BUCKETS, differing = rank ^ queue->rank;
    if (differing < TW_NEAR_BUCKETS) {
        queue->near_words |= UINT64_C(1) << (bucket / 64);
    } else {
        uint32_t level = (uint32_t)(tw_highest_bit(differing) - TW_NEAR_BITS) / TW_FAR_BITS;
        bucket = TW_NEAR_BUCKETS + level * 64 + (rank >> (TW_NEAR_BITS + level * TW_FAR_BITS)) % 64;
    }
    queue->entries.items[index].next = queue->heads[bucket];
    queue->heads[bucket] = index;
    queue->occupied[bucket / 64] |= UINT64_C(1) << (bucket % 64);
}

static TW_INLINE uint32_t tw_queue_store(tw_queue *queue, uint64_t key, tw_cell cell) {
    uint32_t index = queue->free;
    tw_entry *entry = &queue->entries.items[index];
    queue->free = entry->next;
    queue->spare--;
    entry->key = key;
    entry->cell = cell;
    return index;
}

static TW_INLINE void tw_queue_push(tw_queue *queue, uint64_t key, tw_cell cell) {
    tw_queue_file(queue, tw_queue_store(queue, key, cell), key);
}

/* Makes `rank` the lowest in the queue; false if it is empty. */
static TW_INLINE bool tw_queue_settle(tw_queue *queue) {
    return queue->heads[queue->rank % TW_NEAR_BUCKETS] || tw_queue_advance(queue);
}

/* False if the queue is empty. */
static TW_INLINE bool tw_queue_pop(tw_queue *queue, tw_entry *taken) {
    if (!tw_queue_settle(queue))
        return false;
    uint32_t *head = &queue->heads[queue->rank % TW_NEAR_BUCKETS], index = *head;
    *taken = queue->entries.items[index];
    *head = taken->next;
    queue->entries.items[index].next = queue->free;
    queue->free = index;
    queue->spare++;
    return true;
}

/* For the exact functions the current bucket holds the keys up to `least_key`, and the heap the
 * rest of its rank. So ties, which open ground makes in bulk, never go through the heap. */
static TW_INLINE void tw_queue_push_exact(tw_queue *queue, uint64_t key, tw_cell cell) {
    uint32_t index = tw_queue_store(queue, key, cell);
    if (key > queue->least_key && key >> queue->rank_shift == queue->rank)
        tw_queue_defer(queue, index);
    else
        tw_queue_file(queue, index, TW_MAX(key, queue->least_key));
}

/* Makes `least_key` the lowest in the queue; false if it is empty. */
static TW_INLINE bool tw_queue_settle_exact(tw_queue *queue) {
    return queue->heads[queue->rank % TW_NEAR_BUCKETS] || tw_queue_advance_exact(queue);
}

static TW_INLINE bool tw_queue_pop_exact(tw_queue *queue, tw_entry *taken) {
    return tw_queue_settle_exact(queue) && tw_queue_pop(queue, taken);
}

/* The key for the exact functions of a number that is not negative. */
static TW_INLINE uint64_t tw_real_key(double priority) {
    return tw_bits_of(priority) << 1;
}

#endif
