#include "sweep/flood.h"

#include "base/error.h"

/* Rough times, in units of about 16 ns. */
enum { WORK_PER_BATCH = 128, WORK_PER_SCAN = 14, WORK_PER_EXPANSION = 2 };
/* On a smaller map, most lanes would be empty. */
enum { LEAST_TILES = 1600 };

bool tw_can_flood(const tw_walk *walk) {
    const tw_layout *layout = &walk->rules->map->layout;
    return !tw_is_irregular(walk) && TW_MIN(layout->columns, layout->rows) >= TW_BLOCK_PITCH &&
           layout->columns * layout->rows >= LEAST_TILES;
}

static void clean(void *scratch, const tw_allocator *allocator) {
    tw_flood **floods = scratch;
    for (int i = 0; i < TW_MOST_FLOODS && floods[i]; i++) {
        tw_frontier_destroy(&floods[i]->frontier);
        tw_free(allocator, floods[i]->visited.items);
        tw_free(allocator, floods[i]->posted.items);
        tw_free(allocator, floods[i]);
    }
}

tw_flood **tw_floods_of(tw_searcher *searcher, int count) {
    tw_flood **floods =
        tw_scratch(searcher, TW_SCRATCH_SWEEP, sizeof(tw_flood *[TW_MOST_FLOODS]), clean);
    for (int i = 0; floods && i < count; i++) {
        if (floods[i])
            continue;
        floods[i] = tw_alloc(searcher->allocator, 1, sizeof(tw_flood));
        if (!floods[i])
            return NULL;
        memset(floods[i], 0, offsetof(tw_flood, workspace));
    }
    return floods;
}

double tw_least_step(const tw_walk *walk) {
    const tw_layout *layout = &walk->rules->map->layout;
    double least = INFINITY;
    for (int d = 0; d < layout->directions; d++) {
        double step = tw_least_cost(walk->pricing, layout->directions, layout->delta[d]);
        least = TW_MIN(least, step);
    }
    return least;
}

/* The lowest that the tilt gets along one side of a block, from its corner. */
static double lowest_tilt(double slope) {
    return TW_MIN(0, slope * (TW_BLOCK_SIDE - 1));
}

static double tilt_at(const tw_tilt *tilt, tw_point point) {
    tw_point way = tw_point_minus(point, tilt->origin);
    return tilt->per_q * way.q + tilt->per_row * way.row;
}

tw_status tw_flood_begin(tw_flood *flood, const tw_walk *walk, tw_labels *labels, tw_tilt tilt,
                         double limit) {
    const tw_map *map = walk->rules->map;
    bool whole = walk->pricing->whole;
    flood->relaxation = (tw_relaxation){.walk = *walk, .labels = labels->plane, .limit = limit};
    for (int axis = 0; axis < 2; axis++) {
        double slope = axis ? tilt.per_row : tilt.per_q;
        for (int i = 0; i < TW_BLOCK_SIDE; i++) {
            /* A key may be too low, but it must fit in a lane. */
            double exact = slope * i - lowest_tilt(slope);
            flood->relaxation.tilt[axis][i] = whole ? TW_MIN(exact, TW_WHOLE_LIMIT / 4) : exact;
        }
    }
    tw_kernel *kernels[3];
    flood->kernel = kernels[tw_list_kernels(whole, kernels) - 1];
    flood->labels = labels;
    flood->tilt = tilt;
    flood->ceiling = whole ? TW_WHOLE_LIMIT : tw_least_step(walk) * 0x1p50;
    flood->visited.count = flood->posted.count = 0;
    flood->status = TW_OK;
    flood->highest = 0;
    flood->reached = flood->work = 0;
    return tw_frontier_reset(&flood->frontier, &map->layout, &map->allocator);
}

tw_status tw_flood_queue(tw_flood *flood, tw_cell cell, double sum) {
    tw_point point = tw_point_of(&flood->relaxation.walk.rules->map->layout, cell);
    return tw_frontier_offer(&flood->frontier, tw_block_owning(point),
                             sum + tilt_at(&flood->tilt, point));
}

tw_status tw_flood_seed(tw_flood *flood, tw_cell source) {
    tw_labels *labels = flood->labels;
    tw_set_label(labels, labels->whole, source, tw_label_of_sum(labels->whole, 0));
    return tw_flood_queue(flood, source, 0);
}

tw_status tw_flood_step(tw_flood *flood, tw_batch *batch, void *workspace) {
    const tw_tilt *tilt = &flood->tilt;
    TW_TRY(tw_frontier_take(&flood->frontier, batch->blocks, TW_BATCH, &batch->count));
    flood->kernel(&flood->relaxation, batch, workspace);
    flood->highest = TW_MAX(flood->highest, batch->highest);
    flood->reached += batch->reached;
    flood->work += WORK_PER_BATCH + WORK_PER_SCAN * (uint64_t)batch->scans;
    double lowest = lowest_tilt(tilt->per_q) + lowest_tilt(tilt->per_row);
    for (int i = 0; i < batch->count; i++) {
        double base = tilt_at(tilt, tw_block_corner(batch->blocks[i])) + lowest;
        unsigned changed = 0;
        for (int around = 0; around < 8; around++)
            changed |= (unsigned)(batch->keys[around][i] < INFINITY) << around;
        for (; changed; changed &= changed - 1) {
            int around = tw_lowest_bit(changed);
            tw_block next = tw_point_plus(batch->blocks[i], tw_blocks_around[around]);
            TW_TRY(tw_frontier_offer(&flood->frontier, next, base + batch->keys[around][i]));
        }
    }
    return TW_OK;
}

bool tw_floods_are_slow(tw_flood *const *floods, int count, double patience) {
    for (int i = 0; i < count; i++)
        patience += WORK_PER_EXPANSION * (double)floods[i]->reached - (double)floods[i]->work;
    return patience < 0;
}

static void touch_own_cells(tw_labels *labels, const tw_layout *layout, tw_block block) {
    for (int y = 1; y <= TW_BLOCK_PITCH; y++) {
        tw_block_row row = tw_row_of_block(layout, block, y);
        tw_touch(labels, row.first + 1);
        tw_touch(labels, row.first + TW_BLOCK_PITCH);
    }
}

void tw_floods_end(tw_flood *const *floods, int count, tw_status status) {
    const tw_layout *layout = &floods[0]->relaxation.walk.rules->map->layout;
    tw_labels *labels = floods[0]->labels;
    /* The known blocks own all the labels, unless an offer failed or a sum was too high for a key.
     */
    bool all_known = status != TW_ERROR_MEMORY;
    size_t known = 0;
    for (int i = 0; i < count; i++) {
        all_known = all_known && floods[i]->highest <= floods[i]->ceiling;
        known += floods[i]->frontier.known.count;
    }
    if (!all_known || known > layout->cells / 2 / (TW_BLOCK_PITCH * TW_BLOCK_PITCH)) {
        for (tw_cell cell = 0; cell < layout->cells; cell += TW_CHUNK)
            tw_touch(labels, cell);
        return;
    }
    for (int i = 0; i < count; i++) {
        for (size_t b = 0; b < floods[i]->frontier.known.count; b++)
            touch_own_cells(labels, layout, floods[i]->frontier.known.items[b]);
    }
}
