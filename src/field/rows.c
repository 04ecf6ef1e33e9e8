/* Directions are found for a run of cells at a time, one direction after another, in loops that
 * vectorise. */
#include "field/rows.h"

enum { RUN = 128, SHORTEST_RUN = 8 };

/* Numbers for a run of cells, or for their neighbours in one direction. */
typedef struct run {
    double sums[RUN], ground[RUN], heights[RUN];
} run;

static TW_INLINE void read_sums(const tw_labels *labels, size_t first, size_t count,
                                double *restrict sums) {
    const uint32_t *wholes = labels->plane;
    const uint64_t *reals = labels->plane;
    bool whole = labels->whole;
    for (size_t i = 0; whole && i < count; i++)
        sums[i] = wholes[first + i] ? (double)(int32_t)~wholes[first + i] : INFINITY;
    for (size_t i = 0; !whole && i < count; i++)
        sums[i] = tw_double_of(reals[first + i] ? ~reals[first + i] : tw_bits_of(INFINITY));
}

static TW_INLINE void read_values(tw_numbers values, size_t first, size_t count,
                                  double *restrict out) {
    for (size_t i = 0; values.real && i < count; i++)
        out[i] = values.real[first + i];
    for (size_t i = 0; !values.real && values.whole && i < count; i++)
        out[i] = values.whole[first + i];
    for (size_t i = 0; !values.real && !values.whole && i < count; i++)
        out[i] = values.fill;
}

static TW_INLINE void read_run(const tw_memo *memo, tw_cell first, size_t count, run *out) {
    const tw_pricing *pricing = memo->inward.pricing;
    read_sums(memo->labels, first, count, out->sums);
    read_values(pricing->ground, first, count, out->ground);
    if (pricing->kind >= TW_HEIGHTS)
        read_values(pricing->heights, first, count, out->heights);
}

static TW_INLINE void mark_optimal(const tw_memo *memo, tw_cost_kind kind, double length,
                                   const run *here, const run *there, size_t count, int direction,
                                   double *restrict optimal) {
    double bit = 1 << direction;
    const tw_pricing pricing = *memo->inward.pricing;
    const run *from = memo->inward.backward ? there : here,
              *to = memo->inward.backward ? here : there;
    for (size_t i = 0; i < count; i++) {
        double ground = tw_step_ground(&pricing, from->ground[i], to->ground[i]);
        double rise = kind >= TW_HEIGHTS ? to->heights[i] - from->heights[i] : 0;
        double step = tw_price(&pricing, kind, length, ground, rise);
        optimal[i] += tw_achieves(there->sums[i], step, here->sums[i]) ? bit : 0;
    }
}

static TW_INLINE void read_regular_moves(const tw_memo *memo, tw_cell first, size_t count,
                                         uint8_t *restrict moves) {
    const tw_layout *layout = &memo->inward.rules->map->layout;
    const double *lengths = tw_lengths_at(memo->inward.pricing, layout, first);
    tw_cost_kind kind = memo->inward.pricing->kind;
    run here, there;
    double optimal[RUN] = {0}; /* sums of bits, as wide as the numbers that decide them */
    read_run(memo, first, count, &here);
    for (int d = 0; d < layout->directions; d++) {
        read_run(memo, first + (tw_cell)layout->offset[d], count, &there);
        if (kind == TW_WALKING)
            mark_optimal(memo, TW_WALKING, lengths[d], &here, &there, count, d, optimal);
        else if (kind == TW_HEIGHTS)
            mark_optimal(memo, TW_HEIGHTS, lengths[d], &here, &there, count, d, optimal);
        else
            mark_optimal(memo, TW_TILES, lengths[d], &here, &there, count, d, optimal);
    }
    const uint8_t *allowed = memo->inward.rules->moves[memo->inward.backward] + first;
    for (size_t i = 0; i < count; i++)
        moves[i] = (uint8_t)(int)(here.sums[i] < INFINITY ? optimal[i] : 0) & allowed[i];
}

static uint8_t moves_of_cell(const tw_memo *memo, tw_cell cell) {
    double sum = tw_sum_at(memo->labels, cell);
    if (sum == INFINITY)
        return 0;
    unsigned optimal = 0;
    tw_steps steps = tw_steps_of(&memo->inward, cell);
    steps.link = 0;
    while (tw_next_step(&steps))
        optimal |= (unsigned)tw_is_optimal(memo, &steps, sum) << steps.direction;
    return (uint8_t)optimal;
}

static TW_INLINE void read_row(const tw_memo *memo, tw_cell first, size_t count, double *costs,
                               uint8_t *moves) {
    const tw_pricing pricing = *memo->inward.pricing;
    if (costs)
        read_sums(memo->labels, first, count, costs);
    for (size_t i = 0; costs && pricing.scale != pricing.factor && i < count; i++)
        costs[i] = tw_cost_of_sum(&pricing, costs[i]);
    size_t done = 0;
    for (size_t size; moves && !tw_is_irregular(&memo->inward) && count - done >= SHORTEST_RUN;
         done += size) {
        size = TW_MIN(count - done, RUN);
        read_regular_moves(memo, first + (tw_cell)done, size, moves + done);
    }
    for (; moves && done < count; done++)
        moves[done] = moves_of_cell(memo, first + (tw_cell)done);
}

TW_TARGET_AVX2 static void read_row_avx2(const tw_memo *memo, tw_cell first, size_t count,
                                         double *costs, uint8_t *moves) {
    read_row(memo, first, count, costs, moves);
}

void tw_memo_read_row(const tw_memo *memo, tw_cell first, size_t count, double *costs,
                      uint8_t *moves) {
    if (tw_has_avx2())
        read_row_avx2(memo, first, count, costs, moves);
    else
        read_row(memo, first, count, costs, moves);
}
