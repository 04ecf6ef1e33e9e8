#include "rules/marks.h"

#include "base/error.h"
#include "rules/places.h"

tw_status tw_check_overlay(const tw_layout *layout, const tw_overlay *overlay, tw_error *error) {
    TW_TRY(tw_check_tiles(layout, overlay->blocked, "a blocked tile", error));
    TW_TRY(tw_check_tiles(layout, overlay->pass_only, "a pass-only tile", error));
    return tw_check_tiles(layout, overlay->stops, "a stop", error);
}

static tw_status mark(tw_marks *marks, const tw_map *map, tw_cell cell, uint8_t bit) {
    if (!marks->plane[cell] && !TW_PUSH(&map->allocator, &marks->painted, cell))
        return TW_ERROR_MEMORY;
    marks->plane[cell] |= bit;
    return TW_OK;
}

static tw_status mark_place(tw_marks *marks, const tw_map *map, tw_cell place, uint8_t bit) {
    for (int d = 0; bit == TW_MARK_BLOCKED && d < map->layout.directions; d++)
        TW_TRY(mark(marks, map, tw_neighbour(map, place, d), TW_MARK_BESIDE_BLOCKED));
    return mark(marks, map, place, bit);
}

static tw_status paint(tw_marks *marks, const tw_rules *rules, tw_tiles tiles, uint8_t bit) {
    for (size_t i = 0; i < tiles.count; i++) {
        tw_cell cell = tw_cell_of(&rules->map->layout, tiles.tiles[i]);
        if (bit != TW_MARK_STOP && bit != TW_MARK_OWN && (marks->plane[cell] & TW_MARK_OWN))
            continue;
        tw_footprint cells =
            bit == TW_MARK_OWN ? tw_covered_by(rules, cell) : tw_covering(rules, cell);
        while (tw_footprint_next(&cells))
            if (cells.cell != TW_NO_CELL)
                TW_TRY(mark_place(marks, rules->map, cells.cell, bit));
    }
    return TW_OK;
}

tw_status tw_marks_paint(tw_marks *marks, const tw_rules *rules, const tw_overlay *overlay,
                         tw_tiles own) {
    while (marks->painted.count)
        marks->plane[marks->painted.items[--marks->painted.count]] = 0;
    if (!overlay || !(overlay->blocked.count | overlay->pass_only.count | overlay->stops.count))
        return TW_OK;
    if (!marks->plane)
        marks->plane = tw_alloc_zeroed(&rules->map->allocator, rules->map->layout.cells, 1);
    if (!marks->plane)
        return TW_ERROR_MEMORY;
    TW_TRY(paint(marks, rules, own, TW_MARK_OWN));
    TW_TRY(paint(marks, rules, overlay->blocked, TW_MARK_BLOCKED));
    TW_TRY(paint(marks, rules, overlay->pass_only, TW_MARK_PASS_ONLY));
    return paint(marks, rules, overlay->stops, TW_MARK_STOP);
}

void tw_marks_destroy(tw_marks *marks, const tw_allocator *allocator) {
    tw_free(allocator, marks->plane);
    tw_free(allocator, marks->painted.items);
}
