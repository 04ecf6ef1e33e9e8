/* One query's overlay, painted on a plane of its own so that the shared map stays untouched. */
#ifndef TW_RULES_MARKS_H
#define TW_RULES_MARKS_H

#include "rules/rules.h"

enum {
    TW_MARK_BLOCKED = 1,
    TW_MARK_PASS_ONLY = 2,
    TW_MARK_STOP = 4,
    TW_MARK_BESIDE_BLOCKED = 8,
    TW_MARK_OWN = 16 /* a tile under the unit at its start */
};

typedef TW_LIST(tw_cell) tw_cells;

typedef struct tw_marks {
    uint8_t *plane;
    tw_cells painted;
} tw_marks;

tw_status tw_check_overlay(const tw_layout *layout, const tw_overlay *overlay, tw_error *error);
/* Replaces the marks. `own` are the places where the unit starts. */
tw_status tw_marks_paint(tw_marks *marks, const tw_rules *rules, const tw_overlay *overlay,
                         tw_tiles own);
void tw_marks_destroy(tw_marks *marks, const tw_allocator *allocator);

/* NULL if nothing is marked. */
static inline const uint8_t *tw_marks_plane(const tw_marks *marks) {
    return marks->painted.count ? marks->plane : NULL;
}

#endif
