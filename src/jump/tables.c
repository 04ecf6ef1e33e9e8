#include "jump/tables.h"

/* An edit costs the graph, since any scan may have passed the tile. It is freed when rebuilt. */
static void patch(tw_derived *derived, const tw_rules *rules, tw_cell cell) {
    tw_jump_tables *tables = (tw_jump_tables *)derived;
    tw_census_patch(&tables->census, &rules->map->layout, cell);
    if (tables->bits && tw_lines_patch(&tables->lines, tables->bits, rules, cell)) {
        tw_atomic_store(&tables->stage, TW_STAGE_BITS);
        tw_atomic_store(&tables->work, 0);
    }
}

static void destroy(tw_derived *derived, const tw_allocator *allocator) {
    tw_jump_tables *tables = (tw_jump_tables *)derived;
    tw_jump_graph_destroy(&tables->graph, allocator);
    tw_free(allocator, tables->bits);
    tw_free(allocator, tables);
}

static tw_derived *create(const tw_rules *rules) {
    tw_jump_tables *tables = tw_alloc_zeroed(&rules->map->allocator, 1, sizeof *tables);
    if (!tables)
        return NULL;
    tables->derived = (tw_derived){patch, destroy};
    tw_turns_init(&tables->turns, rules);
    tw_lines_init(&tables->lines, &rules->map->layout, &tables->turns);
    tw_census_init(&tables->census, &rules->map->layout);
    return &tables->derived;
}

tw_jump_tables *tw_jump_tables_of(const tw_rules *rules) {
    return (tw_jump_tables *)tw_derive(rules, create);
}

/* The work at `stage` that pays for the next. */
static uint64_t price_of_next(const tw_rules *rules, tw_stage stage) {
    uint64_t cells = rules->map->layout.cells;
    return stage == TW_STAGE_TILES ? cells / 8 : cells;
}

tw_scan tw_jump_tables_scan(const tw_jump_tables *tables, const tw_rules *rules, tw_stage stage,
                            tw_landings *landings) {
    bool by_tiles = stage == TW_STAGE_TILES;
    return (tw_scan){.rules = rules,
                     .turns = &tables->turns,
                     .lines = &tables->lines,
                     .bits = by_tiles ? NULL : tables->bits,
                     .landings = landings,
                     .allowance = by_tiles ? price_of_next(rules, stage) : UINT64_MAX};
}

static tw_status build(tw_jump_tables *tables, const tw_rules *rules, tw_stage stage) {
    if (stage == TW_STAGE_BITS) {
        tables->bits = tw_lines_fill(&tables->lines, rules);
        return tables->bits ? TW_OK : TW_ERROR_MEMORY;
    }
    tw_jump_graph_destroy(&tables->graph, &rules->map->allocator);
    if (tw_census_read(&tables->census, rules, &tables->turns) >= TW_NOISE)
        return TW_OK;
    tw_landings landings = {0};
    tw_scan scan = tw_jump_tables_scan(tables, rules, stage, &landings);
    tw_status status = tw_jump_graph_build(&tables->graph, &scan);
    tw_free(&rules->map->allocator, landings.items);
    return status;
}

tw_status tw_jump_tables_reach(tw_jump_tables *tables, const tw_rules *rules, tw_stage stage) {
    tw_status status = TW_OK;
    tw_guard_enter(&rules->cache->guard);
    for (intptr_t next = tw_atomic_load(&tables->stage) + 1;
         next <= (intptr_t)stage && status == TW_OK; next++) {
        status = build(tables, rules, (tw_stage)next);
        tw_atomic_store(&tables->work, 0);
        if (status == TW_OK)
            tw_atomic_store(&tables->stage, next);
    }
    tw_guard_leave(&rules->cache->guard);
    return status;
}

tw_status tw_jump_tables_earn(tw_jump_tables *tables, const tw_rules *rules, tw_stage stage,
                              uint64_t work) {
    if (stage == TW_STAGE_GRAPH)
        return TW_OK;
    uint64_t price = price_of_next(rules, stage);
    /* One query earns a third of the graph at most, so that a single one never pays for it. */
    work = TW_MIN(work, stage == TW_STAGE_TILES ? price : price / 3);
    uint64_t earned = (uintptr_t)tw_atomic_add(&tables->work, (intptr_t)work) + work;
    return earned < price ? TW_OK : tw_jump_tables_reach(tables, rules, stage + 1);
}
