/* A region is a byte per cell. Large regions have a label each; the small ones share the rest,
 * which is harmless because a search that stays inside one of them is short. */
#include "rules/regions.h"

#include "base/error.h"
#include "rules/steps.h"

/* Readers of FRESH labels need no lock, since only an edit can end that condition. */
enum { ABSENT, FRESH, STALE };
enum { OWN_LABELS = 128, SHARED_LABELS = 126, UNSORTED = 255 };
/* Finding regions costs about as much as searching this fraction of the map. */
enum { WASTE_FRACTION = 8 };

typedef struct run {
    tw_cell first, last;
} run;

typedef struct flood {
    const tw_rules *rules;
    uint8_t *labels;
    TW_LIST(run) runs;
    size_t size;
} flood;

static TW_INLINE unsigned moves_either_way(const tw_rules *rules, tw_cell cell) {
    return rules->moves[0][cell] | rules->moves[1][cell];
}

/* Takes in the whole stretch of a row that is joined to `cell`. */
static bool add_run(flood *state, tw_cell cell) {
    const tw_rules *rules = state->rules;
    const uint8_t *states = rules->map->states;
    run found = {cell, cell};
    while (states[found.first - 1] && (moves_either_way(rules, found.first - 1) & 1))
        found.first--;
    while (states[found.last + 1] && (moves_either_way(rules, found.last) & 1))
        found.last++;
    memset(state->labels + found.first, UNSORTED, found.last - found.first + 1);
    state->size += found.last - found.first + 1;
    return TW_PUSH(&rules->map->allocator, &state->runs, found);
}

static bool spread_by_any_step(flood *state, tw_cell cell) {
    for (int backward = 0; backward < 2; backward++) {
        tw_walk walk = {state->rules, &state->rules->real, NULL, backward};
        for (tw_steps steps = tw_steps_of(&walk, cell); tw_next_step(&steps);)
            if (!state->labels[steps.cell] && !add_run(state, steps.cell))
                return false;
    }
    return true;
}

static bool spread_from(flood *state, run from) {
    const tw_rules *rules = state->rules;
    const tw_layout *layout = &rules->map->layout;
    for (tw_cell cell = from.first; rules->irregular && cell <= from.last; cell++)
        if (!spread_by_any_step(state, cell))
            return false;
    bool detours_exist = rules->open_decides && rules->options.corners != TW_CORNERS_ALWAYS;
    for (int d = 0; !rules->irregular && d < layout->directions; d++) {
        if (layout->delta[d].row == 0 || (detours_exist && tw_is_diagonal(layout, d)))
            continue;
        const uint8_t *across = state->labels + layout->offset[d];
        for (tw_cell cell = from.first; cell <= from.last; cell++)
            if ((moves_either_way(rules, cell) >> d & (across[cell] == 0)) &&
                !add_run(state, cell + (tw_cell)layout->offset[d]))
                return false;
    }
    return true;
}

static bool label_all(flood *state, size_t *count) {
    const tw_rules *rules = state->rules;
    uint32_t cells = rules->map->layout.cells;
    size_t large = 0;
    for (tw_cell cell = 0; cell < cells; cell++) {
        if (!(tw_is_open(rules, cell) & !state->labels[cell]))
            continue;
        state->runs.count = state->size = 0;
        if (!add_run(state, cell))
            return false;
        for (size_t i = 0; i < state->runs.count; i++)
            if (!spread_from(state, state->runs.items[i]))
                return false;
        /* Labels that the large regions to come cannot need go to the first small ones. */
        bool own = state->size > cells / (OWN_LABELS / 2) || *count < OWN_LABELS / 2;
        size_t label = own ? ++large : OWN_LABELS + 1 + *count % SHARED_LABELS;
        ++*count;
        for (size_t i = 0; i < state->runs.count; i++) {
            run each = state->runs.items[i];
            memset(state->labels + each.first, (int)label, each.last - each.first + 1);
        }
    }
    return true;
}

static tw_status find_regions(const tw_rules *rules, uint8_t **labels, size_t *count) {
    const tw_allocator *allocator = &rules->map->allocator;
    uint32_t cells = rules->map->layout.cells;
    *labels = *labels ? memset(*labels, 0, cells) : tw_alloc_zeroed(allocator, cells, 1);
    flood state = {.rules = rules, .labels = *labels};
    *count = 0;
    bool found = state.labels && label_all(&state, count);
    tw_free(allocator, state.runs.items);
    return found ? TW_OK : TW_ERROR_MEMORY;
}

static tw_status refresh_locked(const tw_rules *rules) {
    tw_regions *regions = &rules->cache->regions;
    if (tw_atomic_load(&regions->condition) == FRESH)
        return TW_OK;
    size_t count;
    tw_status status = find_regions(rules, &regions->labels, &count);
    for (int label = 0; label < 256; label++)
        regions->merged[label] = (uint8_t)label;
    tw_atomic_store(&regions->wasted, 0);
    tw_atomic_store(&regions->condition, status == TW_OK ? FRESH : ABSENT);
    return status;
}

tw_status tw_regions_refresh(const tw_rules *rules) {
    tw_lock(&rules->cache->mutex);
    tw_status status = refresh_locked(rules);
    tw_unlock(&rules->cache->mutex);
    return status;
}

bool tw_regions_apart(const tw_rules *rules, tw_cell a, tw_cell b) {
    tw_regions *regions = &rules->cache->regions;
    intptr_t condition = tw_atomic_load(&regions->condition);
    if (condition == FRESH)
        return regions->labels[a] != regions->labels[b];
    bool earned =
        (uintptr_t)tw_atomic_load(&regions->wasted) > rules->map->layout.cells / WASTE_FRACTION;
    if (condition == ABSENT && !earned)
        return false;
    tw_lock(&rules->cache->mutex);
    if (earned) /* without memory for regions the search still answers */
        (void)refresh_locked(rules);
    bool apart = tw_atomic_load(&regions->condition) != ABSENT &&
                 regions->merged[regions->labels[a]] != regions->merged[regions->labels[b]];
    tw_unlock(&rules->cache->mutex);
    return apart;
}

bool tw_regions_joined(const tw_rules *rules, tw_cell a, tw_cell b) {
    const tw_regions *regions = &rules->cache->regions;
    return tw_atomic_load(&regions->condition) == FRESH && rules->symmetric &&
           !rules->map->connections.link_count && regions->labels[a] == regions->labels[b] &&
           regions->labels[a] <= OWN_LABELS;
}

void tw_regions_note_waste(const tw_rules *rules, uint64_t tiles) {
    tw_regions *regions = &rules->cache->regions;
    if (tw_atomic_load(&regions->condition) != FRESH)
        tw_atomic_add(&regions->wasted, (intptr_t)TW_MIN(tiles, rules->map->layout.cells));
}

static void join(tw_regions *regions, tw_cell a, tw_cell b) {
    uint8_t *labels = regions->labels;
    if (!labels[a] || !labels[b]) {
        labels[a] = labels[b] = labels[a] | labels[b] ? labels[a] | labels[b] : UNSORTED;
        return;
    }
    uint8_t kept = regions->merged[labels[a]], dropped = regions->merged[labels[b]];
    for (int label = 0; kept != dropped && label < 256; label++)
        regions->merged[label] = regions->merged[label] == dropped ? kept : regions->merged[label];
}

void tw_regions_patch(tw_rules *rules, tw_cell cell) {
    tw_regions *regions = &rules->cache->regions;
    intptr_t condition = tw_atomic_load(&regions->condition);
    if (condition == FRESH)
        tw_atomic_store(&regions->condition, STALE);
    if (condition == ABSENT || !tw_is_open(rules, cell))
        return;
    for (int backward = 0; backward < 2; backward++) {
        tw_walk walk = {rules, &rules->real, NULL, backward};
        for (tw_steps steps = tw_steps_of(&walk, cell); tw_next_step(&steps);)
            join(regions, cell, steps.cell);
    }
    join(regions, cell, cell);
}

tw_status tw_rules_count_regions(const tw_rules *rules, size_t *count, tw_error *error) {
    if (!rules || !count)
        return tw_fail(error, TW_ERROR_ARGUMENT, "counting needs rules and a place for the count");
    uint8_t *labels = NULL;
    tw_status status = find_regions(rules, &labels, count);
    tw_free(&rules->map->allocator, labels);
    return tw_explain(error, status);
}
