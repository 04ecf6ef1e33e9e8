/* The table of costs between the top nodes, where most of a long search would be spent. */
#include "base/error.h"
#include "prepared/summit.h"

#include <math.h>

/* Rows are filled in bands, so that the matching columns can be written a cache line at a time. */
enum { BAND = 16 };

typedef struct filling {
    const tw_graph *graph;
    const tw_hierarchy *hierarchy;
    size_t count;
    double *costs[2];
} filling;

/* A cheapest path to a higher node begins with an upward arc, to a node whose row is known. */
static TW_INLINE void fill_row(const filling *f, int side, size_t i, size_t from, size_t to) {
    uint32_t last = f->graph->node_count - 1;
    double *restrict row = f->costs[side] + i * f->count;
    for (size_t j = from; j < to; j++)
        row[j] = INFINITY;
    tw_arc_span span = tw_upward_arcs(f->hierarchy, f->graph->sides, last - (uint32_t)i, side);
    for (uint32_t k = 0; k < span.count; k++) {
        const double *restrict onward = f->costs[side] + (last - span.arcs[k].node) * f->count;
        double step = span.arcs[k].cost;
        for (size_t j = from; j < to; j++)
            row[j] = TW_MIN(row[j], onward[j] + step);
    }
}

static TW_INLINE void mirror(const filling *f, int side, size_t begin, size_t end, size_t from,
                             size_t to) {
    for (size_t j = from; j < to; j++)
        for (size_t i = begin; i < end; i++)
            f->costs[!side][j * f->count + i] = f->costs[side][i * f->count + j];
}

static TW_INLINE void fill_band(const filling *f, size_t begin, size_t end) {
    for (int side = 0; side < f->graph->sides; side++) {
        for (size_t i = begin; i < end; i++)
            fill_row(f, side, i, 0, begin);
        mirror(f, side, begin, end, 0, begin);
    }
    for (size_t i = begin; i < end; i++) {
        for (int side = 0; side < f->graph->sides; side++) {
            fill_row(f, side, i, begin, i);
            f->costs[side][i * f->count + i] = 0;
            mirror(f, side, i, i + 1, begin, i);
        }
    }
}

TW_TARGET_AVX2 static void fill_band_avx2(const filling *f, size_t begin, size_t end) {
    fill_band(f, begin, end);
}

tw_status tw_fill_top(tw_summit *summit, tw_searcher *searcher, const tw_graph *graph,
                      const tw_hierarchy *hierarchy) {
    size_t count = summit->top_count, entries = count * count;
    summit->costs[0] = tw_alloc(graph->allocator, entries, (size_t)graph->sides * sizeof(double));
    if (!summit->costs[0])
        return TW_ERROR_MEMORY;
    summit->costs[1] = summit->costs[0] + (graph->sides == 2 ? entries : 0);
    filling f = {graph, hierarchy, count, {summit->costs[0], summit->costs[1]}};
    for (size_t begin = 0; begin < count; begin += BAND) {
        if (tw_has_avx2())
            fill_band_avx2(&f, begin, TW_MIN(begin + BAND, count));
        else
            fill_band(&f, begin, TW_MIN(begin + BAND, count));
        TW_TRY(tw_report_progress(searcher, 0.85 + 0.05 * (double)begin / (double)count));
    }
    return TW_OK;
}

/* Position along a Z-shaped curve, which keeps near tiles near. */
static uint64_t curve_position(tw_tile tile) {
    uint64_t position = 0;
    for (int bit = 0; bit < 26; bit++)
        position |= (uint64_t)((tile.x >> bit & 1) | (tile.y >> bit & 1) << 1) << 2 * bit;
    return position;
}

void tw_store_table(tw_prepared *index, const tw_summit *summit) {
    const double *costs = summit->costs[0];
    uint32_t count = index->top_count, last = index->node_count - 1;
    uint64_t sorted[TW_MAX_TABLE]; /* a position, above the node's row in `costs` */
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = curve_position(tw_tile_of_node(index, last - i)) * TW_MAX_TABLE + i;
        uint32_t place = i;
        for (; place > 0 && sorted[place - 1] > key; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = key;
    }
    for (uint32_t near = 0; near < count; near++) {
        size_t i = sorted[near] % TW_MAX_TABLE;
        index->places[count - 1 - i] = tw_word(near);
        uint32_t *entry = index->table + (tw_place_at(index, near, 0).row << index->wide);
        for (uint32_t far = 0; far < (index->sides == 1 ? near + 1 : count); far++)
            tw_store_cost(entry + (far << index->wide), index->wide,
                          costs[i * count + sorted[far] % TW_MAX_TABLE]);
    }
}
