/* Making and filling a field. */
#include "field/field.h"

#include "base/error.h"

tw_status tw_field_create(const tw_rules *rules, tw_field **result, tw_error *error) {
    if (!rules || !result)
        return tw_fail(error, TW_ERROR_ARGUMENT, "a field needs rules and a place for the result");
    *result = tw_alloc_zeroed(&rules->map->allocator, 1, sizeof **result);
    if (!*result)
        return tw_explain(error, TW_ERROR_MEMORY);
    (*result)->outward.rules = rules;
    return TW_OK;
}

void tw_field_destroy(tw_field *field) {
    if (!field)
        return;
    const tw_allocator *allocator = &field->outward.rules->map->allocator;
    tw_labels_destroy(&field->labels, allocator);
    tw_marks_destroy(&field->marks, allocator);
    tw_free(allocator, field->sources.items);
    tw_free(allocator, field->open_sources.items);
    tw_free(allocator, field);
}

tw_status tw_field_find_open_sources(tw_field *field) {
    const tw_walk *walk = &field->outward;
    field->open_sources.count = 0;
    for (size_t i = 0; i < field->sources.count; i++)
        if (tw_can_end(walk, field->sources.items[i]) &&
            !TW_PUSH(&walk->rules->map->allocator, &field->open_sources, field->sources.items[i]))
            return TW_ERROR_MEMORY;
    return TW_OK;
}

tw_status tw_field_refill(tw_field *field, tw_searcher *searcher) {
    TW_TRY(tw_field_find_open_sources(field));
    return tw_memo_fill(searcher, &field->outward, &field->labels, &field->open_sources,
                        field->budget);
}

tw_status tw_field_status(const tw_field *field) {
    if (field->open_sources.count)
        return TW_OK;
    return field->outward.backward ? TW_GOAL_BLOCKED : TW_START_BLOCKED;
}

tw_status tw_field_conclude(tw_field *field, tw_status status, tw_error *error) {
    field->filled = status >= 0;
    if (!field->filled)
        return tw_explain(error, status);
    field->version = field->outward.rules->map->version;
    field->overflowed = field->outward.pricing != tw_pricing_for(field->outward.rules, true);
    field->scale = field->outward.pricing->scale;
    field->factor = field->outward.pricing->factor;
    return tw_field_status(field);
}

/* On failure the field has no sources, so a repair cannot bring back half a query. */
static tw_status adopt_query(tw_field *field, const tw_field_query *query) {
    const tw_rules *rules = field->outward.rules;
    field->sources.count = 0;
    tw_tiles own = query->from ? query->sources : (tw_tiles){0};
    TW_TRY(tw_marks_paint(&field->marks, rules, &query->overlay, own));
    if (!TW_RESERVE(&rules->map->allocator, &field->sources, query->sources.count))
        return TW_ERROR_MEMORY;
    for (size_t i = 0; i < query->sources.count; i++)
        field->sources.items[field->sources.count++] =
            tw_cell_of(&rules->map->layout, query->sources.tiles[i]);
    field->outward.marks = tw_marks_plane(&field->marks);
    field->outward.backward = !query->from;
    field->budget = query->has_budget ? query->budget : INFINITY;
    return TW_OK;
}

tw_status tw_field_fill(tw_field *field, tw_searcher *searcher, const tw_field_query *query,
                        tw_error *error) {
    if (!field || !query || !query->sources.count)
        return tw_fail(error, TW_ERROR_ARGUMENT, "a field needs at least one goal or start");
    TW_TRY(tw_searcher_enter(searcher, field->outward.rules, error));
    const tw_layout *layout = &searcher->map->layout;
    TW_TRY(tw_check_tiles(layout, query->sources, query->from ? "the start" : "the goal", error));
    TW_TRY(tw_check_overlay(layout, &query->overlay, error));
    if (query->has_budget && !(query->budget >= 0))
        return tw_fail(error, TW_ERROR_ARGUMENT, "the budget is %g: it must be at least 0",
                       query->budget);
    tw_status status = adopt_query(field, query);
    return tw_field_conclude(field, status < 0 ? status : tw_field_refill(field, searcher), error);
}
