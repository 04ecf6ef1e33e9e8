/* Keeps the regions' labels: found once they are earned, merged by edits, and found anew once stale
 * ones have cost enough. */
#include "rules/regions.h"

#include "base/error.h"
#include "rules/components.h"
#include "rules/steps.h"

/* Readers of FRESH labels need no lock, since only an edit can end that condition. */
enum { ABSENT, FRESH, STALE };
/* Finding regions costs about as much as searching this fraction of the map. */
enum { WASTE_FRACTION = 16 };

static tw_status refresh_locked(const tw_rules *rules) {
    tw_regions *regions = &rules->cache->regions;
    if (tw_atomic_load(&regions->condition) == FRESH)
        return TW_OK;
    size_t count;
    tw_atomic_store(&regions->condition, ABSENT);
    if (!regions->labels)
        regions->labels = tw_alloc(&rules->map->allocator, rules->map->layout.cells, 1);
    tw_status status =
        regions->labels ? tw_find_components(rules, regions->labels, &count) : TW_ERROR_MEMORY;
    for (int label = 0; label < 256; label++)
        regions->merged[label] = (uint8_t)label;
    tw_atomic_store(&regions->wasted, 0);
    tw_atomic_store(&regions->condition, status == TW_OK ? FRESH : ABSENT);
    return status;
}

tw_status tw_regions_refresh(const tw_rules *rules) {
    tw_guard_enter(&rules->cache->guard);
    tw_status status = refresh_locked(rules);
    tw_guard_leave(&rules->cache->guard);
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
    tw_guard_enter(&rules->cache->guard);
    if (earned) /* without memory for regions the search still answers */
        (void)refresh_locked(rules);
    bool apart = tw_atomic_load(&regions->condition) != ABSENT &&
                 regions->merged[regions->labels[a]] != regions->merged[regions->labels[b]];
    tw_guard_leave(&rules->cache->guard);
    return apart;
}

bool tw_regions_joined(const tw_rules *rules, tw_cell a, tw_cell b) {
    const tw_regions *regions = &rules->cache->regions;
    return tw_atomic_load(&regions->condition) == FRESH && rules->symmetric &&
           !rules->map->connections.link_count && regions->labels[a] == regions->labels[b] &&
           regions->labels[a] <= TW_OWN_LABELS;
}

void tw_regions_note_waste(const tw_rules *rules, uint64_t tiles) {
    tw_regions *regions = &rules->cache->regions;
    if (tw_atomic_load(&regions->condition) != FRESH)
        tw_atomic_add(&regions->wasted, (intptr_t)TW_MIN(tiles, rules->map->layout.cells));
}

static void join(tw_regions *regions, tw_cell a, tw_cell b) {
    uint8_t *labels = regions->labels;
    if (!labels[a] || !labels[b]) {
        labels[a] = labels[b] = labels[a] | labels[b] ? labels[a] | labels[b] : TW_SPARE_LABEL;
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
    return tw_explain(error, tw_find_components(rules, NULL, count));
}
