#include "sweep/frontier.h"

#include "base/error.h"

/* A block's place is one of these, or IN_HEAP plus its index there. */
enum { UNKNOWN, IDLE, TAKEN, IN_HEAP };
/* How many blocks a take may pass over for touching one that it has taken. */
enum { MOST_PASSED = 64 };
#define STRIPE_ROWS 6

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
    frontier->known.count = frontier->heap.count = frontier->set_aside.count = 0;
    frontier->share = (tw_share){.count = 1};
    return TW_OK;
}

void tw_frontier_destroy(tw_frontier *frontier) {
    if (!frontier->allocator)
        return;
    tw_free(frontier->allocator, frontier->places);
    tw_free(frontier->allocator, frontier->heap.items);
    tw_free(frontier->allocator, frontier->set_aside.items);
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

bool tw_share_has(tw_share share, tw_block block) {
    return share.count == 1 || block.row / STRIPE_ROWS % share.count == share.index;
}

static bool rests(tw_share share, tw_block block) {
    return share.count > 1 && block.row % STRIPE_ROWS == (share.top_rests ? 0 : STRIPE_ROWS - 1);
}

static tw_status set_aside(tw_frontier *frontier, tw_waiting waiting) {
    *place_of(frontier, waiting.block) = IDLE;
    return TW_PUSH(frontier->allocator, &frontier->set_aside, waiting) ? TW_OK : TW_ERROR_MEMORY;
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
    if (!tw_share_has(frontier->share, block))
        return set_aside(frontier, waiting);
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

tw_status tw_frontier_take(tw_frontier *frontier, tw_block *blocks, int most, int *count) {
    tw_waiting passed[MOST_PASSED];
    int taken = 0, passed_count = 0;
    while (taken < most && frontier->heap.count && passed_count < MOST_PASSED) {
        tw_waiting next = pop(frontier);
        if (rests(frontier->share, next.block)) {
            TW_TRY(set_aside(frontier, next));
        } else if (touches_taken(frontier, next.block)) {
            passed[passed_count++] = next;
        } else {
            blocks[taken++] = next.block;
            *place_of(frontier, next.block) = TAKEN;
        }
    }
    while (passed_count > 0)
        sift_up(frontier, frontier->heap.count++, passed[--passed_count]);
    for (int i = 0; i < taken; i++)
        *place_of(frontier, blocks[i]) = IDLE;
    *count = taken;
    return TW_OK;
}

tw_status tw_frontier_give_up(tw_frontier *frontier) {
    while (frontier->heap.count)
        TW_TRY(set_aside(frontier, frontier->heap.items[--frontier->heap.count]));
    return TW_OK;
}

bool tw_frontier_knows(const tw_frontier *frontier, tw_block block) {
    return *place_of(frontier, block) != UNKNOWN;
}
