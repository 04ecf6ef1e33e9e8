/* Repairs a field after edits, after Ramalingam and Reps (1996): forget every sum that no step
 * supports any longer, then search on from the rim of what was forgotten and from the edits. */
#include "base/error.h"
#include "field/field.h"

typedef struct repair {
    tw_field *field;
    const tw_allocator *allocator;
    tw_cells doubted; /* sums to check */
    tw_cells mended;  /* cells that a neighbour may now give a lower sum */
    bool out_of_memory;
} repair;

static void clean_repair(void *scratch, const tw_allocator *allocator) {
    repair *state = scratch;
    tw_free(allocator, state->doubted.items);
    tw_free(allocator, state->mended.items);
}

static void suspect(repair *state, tw_cell cell) {
    state->out_of_memory |= !TW_PUSH(state->allocator, &state->doubted, cell) ||
                            !TW_PUSH(state->allocator, &state->mended, cell);
}

/* A place that has closed has no steps, so the far ends of its links are looked up directly. */
static void suspect_with_links(void *context, tw_cell place) {
    repair *state = context;
    const tw_walk *walk = &state->field->outward;
    const tw_connections *connections = &walk->rules->map->connections;
    suspect(state, place);
    const tw_junction *junction = tw_junction_of(connections, place);
    for (uint32_t link = junction ? junction->first_link[walk->backward] : 0; link;) {
        suspect(state, connections->links.items[link].end[walk->backward]);
        link = connections->links.items[link].next[walk->backward];
    }
}

/* The least sum that any one step can give a cell. */
static TW_INLINE double best_offer(const tw_walk *inward, const tw_labels *labels, tw_cell cell) {
    double best = INFINITY;
    if (!tw_can_stand(inward, cell))
        return best;
    for (tw_steps steps = tw_steps_of(inward, cell); tw_next_step(&steps);) {
        double before = tw_sum_at(labels, steps.cell);
        if (before < best && tw_passes(inward, steps.cell, before)) {
            double offer = tw_add(before, tw_step_cost(&steps));
            best = TW_MIN(best, offer);
        }
    }
    return best;
}

/* TW_LIMIT once so much is forgotten that a fresh fill is quicker. */
static tw_status forget_unsupported(repair *state) {
    tw_field *field = state->field;
    tw_labels *labels = &field->labels;
    const tw_walk inward = tw_reversed(field->outward);
    size_t most = state->mended.count + 4096 + (size_t)labels->touched_count * TW_CHUNK / 16;
    for (size_t i = 0; i < state->doubted.count; i++) {
        tw_cell cell = state->doubted.items[i];
        double sum = tw_sum_at(labels, cell);
        if (sum == INFINITY ||
            (sum == 0 ? tw_can_stand(&inward, cell) : best_offer(&inward, labels, cell) <= sum))
            continue;
        tw_set_label(labels, labels->whole, cell, 0);
        if (!TW_PUSH(state->allocator, &state->mended, cell))
            return TW_ERROR_MEMORY;
        if (state->mended.count > most)
            return TW_LIMIT;
        for (tw_steps steps = tw_steps_of(&field->outward, cell); tw_next_step(&steps);) {
            double beyond = tw_sum_at(labels, steps.cell);
            if (beyond < INFINITY && beyond > sum &&
                !TW_PUSH(state->allocator, &state->doubted, steps.cell))
                return TW_ERROR_MEMORY;
        }
    }
    return TW_OK;
}

static tw_status search_on(repair *state, tw_searcher *searcher) {
    tw_field *field = state->field;
    const tw_walk inward = tw_reversed(field->outward);
    tw_search *search = &searcher->sides[0].search;
    tw_search_begin(search, field->outward, &field->labels);
    search->limit = tw_limit_of_budget(inward.pricing, field->budget);
    TW_TRY(tw_field_find_open_sources(field));
    for (size_t i = 0; i < field->open_sources.count; i++)
        if (tw_sum_at(&field->labels, field->open_sources.items[i]) > 0)
            TW_TRY(tw_search_seed(search, field->open_sources.items[i], 0));
    for (size_t i = 0; i < state->mended.count; i++) {
        tw_cell cell = state->mended.items[i];
        double offer = best_offer(&inward, &field->labels, cell);
        if (offer < tw_sum_at(&field->labels, cell))
            TW_TRY(tw_search_seed(search, cell, offer));
    }
    uint64_t allowance = 4096 + (uint64_t)searcher->map->layout.cells / 4;
    tw_status status = tw_run_search(searcher, search, &allowance);
    return status == TW_NO_PATH ? TW_OK : status;
}

static tw_status repair_in_place(tw_field *field, tw_searcher *searcher) {
    const tw_rules *rules = field->outward.rules;
    repair *state = tw_scratch(searcher, TW_SCRATCH_REPAIR, sizeof *state, clean_repair);
    if (!state)
        return TW_ERROR_MEMORY;
    state->field = field;
    state->allocator = searcher->allocator;
    state->doubted.count = state->mended.count = 0;
    state->out_of_memory = false;
    for (uint64_t version = field->version; version < rules->map->version; version++)
        for (int end = 0; end < 2; end++)
            tw_visit_affected(rules, rules->map->edit_log[version % TW_EDIT_LOG][end], true,
                              suspect_with_links, state);
    tw_status status = state->out_of_memory ? TW_ERROR_MEMORY : forget_unsupported(state);
    return status == TW_OK ? search_on(state, searcher) : status;
}

/* Whether the log reaches back far enough, and the sums still mean what a fresh fill's would. */
static bool can_repair(const tw_field *field) {
    const tw_rules *rules = field->outward.rules;
    const tw_pricing *pricing = field->outward.pricing;
    return field->filled && rules->map->version - field->version <= TW_EDIT_LOG &&
           (pricing == tw_pricing_for(rules, true) ||
            (pricing == &rules->real && field->overflowed)) &&
           pricing->scale == field->scale && pricing->factor == field->factor;
}

tw_status tw_field_repair(tw_field *field, tw_searcher *searcher, tw_error *error) {
    if (!field || !field->sources.count)
        return tw_fail(error, TW_ERROR_ARGUMENT, "the field has not been filled");
    TW_TRY(tw_searcher_enter(searcher, field->outward.rules, error));
    if (field->filled && field->version == searcher->map->version)
        return tw_field_status(field);
    tw_status status = can_repair(field) ? repair_in_place(field, searcher) : TW_LIMIT;
    if (status == TW_LIMIT || status == TW_ERROR_TOO_LARGE)
        status = tw_field_refill(field, searcher);
    return tw_field_conclude(field, status, error);
}
