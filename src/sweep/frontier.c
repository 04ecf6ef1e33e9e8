#include "sweep/frontier.h"

/* A block's place is one of these, or IN_HEAP plus its index there. */
enum { UNKNOWN, IDLE, TAKEN, IN_HEAP };
/* How many blocks a take may pass over for touching one that it has taken. */
enum { MOST_PASSED = 64 };

/* There is a margin of blocks all round. Rows of hex blocks start further left as they go down,
 * in room that the row before has left. */
static uint32_t *place_of(const tw_frontier *frontier, tw_block block) {
    return &frontier->places[(block.row + 1) * frontier->pitch + block.q + 3];
}

tw_status tw_frontier_reset(tw_frontier *frontier, const tw_layout *layout,
                            const tw_allocator *allocator) {
    if (!frontier->places) {
        frontier->allocator = allocator;
        frontier->pitch = layout->columns / TW_BLOCK_PITCH + 6;
        size_t rows = (size_t)layout->rows / TW_BLOCK_PITCH + 4;
        frontier->places = tw_alloc_zeroed(allocator, rows * frontier->pitch, sizeof(uint32_t));
        if (!frontier->places)
            return TW_ERROR_MEMORY;
    }
    for (size_t i = 0; i < frontier->known.count; i++)
        *place_of(frontier, frontier->known.items[i]) = UNKNOWN;
    frontier->known.count = frontier->heap.count = 0;
    return TW_OK;
}

void tw_frontier_destroy(tw_frontier *frontier) {
    if (!frontier->allocator)
        return;
    tw_free(frontier->allocator, frontier->places);
    tw_free(frontier->allocator, frontier->heap.items);
    tw_free(frontier->allocator, frontier->known.items);
}

static void put(tw_frontier *frontier, size_t index, tw_waiting waiting) {
    frontier->heap.items[index] = waiting;
    *place_of(frontier, waiting.block) = (uint32_t)index + IN_HEAP;
}

static void sift_up(tw_frontier *frontier, size_t index, tw_waiting waiting) {
    const tw_waiting *heap = frontier->heap.items;
    for (; index > 0 && heap[(index - 1) / 2].key > waiting.key; index = (index - 1) / 2)
        put(frontier, index, heap[(index - 1) / 2]);
    put(frontier, index, waiting);
}

/* The hole goes all the way down and the last entry rises from there, which mispredicts least. */
static tw_waiting pop(tw_frontier *frontier) {
    const tw_waiting *heap = frontier->heap.items;
    size_t count = --frontier->heap.count, hole = 0;
    tw_waiting top = heap[0], last = heap[count];
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += (child + 1 < count) & (heap[child + 1].key < heap[child].key);
        put(frontier, hole, heap[child]);
    }
    sift_up(frontier, hole, last);
    return top;
}

tw_status tw_frontier_offer(tw_frontier *frontier, tw_block block, double key) {
    uint32_t place = *place_of(frontier, block);
    tw_waiting waiting = {key, block};
    if (place >= IN_HEAP) {
        if (key < frontier->heap.items[place - IN_HEAP].key)
            sift_up(frontier, place - IN_HEAP, waiting);
        return TW_OK;
    }
    if (!TW_RESERVE(frontier->allocator, &frontier->heap, 1) ||
        (place == UNKNOWN && !TW_PUSH(frontier->allocator, &frontier->known, block)))
        return TW_ERROR_MEMORY;
    sift_up(frontier, frontier->heap.count++, waiting);
    return TW_OK;
}

static bool touches_taken(const tw_frontier *frontier, tw_block block) {
    bool touches = false;
    for (int row = -1; row <= 1; row++) {
        const uint32_t *middle = place_of(frontier, (tw_block){block.q, block.row + row});
        touches |= (middle[-1] == TAKEN) | (middle[0] == TAKEN) | (middle[1] == TAKEN);
    }
    return touches;
}

int tw_frontier_take(tw_frontier *frontier, tw_block *blocks, int most) {
    tw_waiting passed[MOST_PASSED];
    int count = 0, passed_count = 0;
    while (count < most && frontier->heap.count && passed_count < MOST_PASSED) {
        tw_waiting next = pop(frontier);
        if (touches_taken(frontier, next.block)) {
            passed[passed_count++] = next;
        } else {
            blocks[count++] = next.block;
            *place_of(frontier, next.block) = TAKEN;
        }
    }
    while (passed_count > 0)
        sift_up(frontier, frontier->heap.count++, passed[--passed_count]);
    for (int i = 0; i < count; i++)
        *place_of(frontier, blocks[i]) = IDLE;
    return count;
}

bool tw_frontier_knows(const tw_frontier *frontier, tw_block block) {
    return *place_of(frontier, block) != UNKNOWN;
}
