/* A number for each cell, stored as narrowly as its values allow, with their range.
 *
 * The range covers the open cells and is exact after every edit. Searches choose their arithmetic
 * and estimates from it, so their tiles depend on the map's contents and never on its history. */
#ifndef TW_MAP_PLANE_H
#define TW_MAP_PLANE_H

#include "grid/layout.h"

#include <math.h>

/* A cell's state: 0 for padding, else TW_OPEN plus a bit for each reason that it is not. */
enum { TW_OPEN = 1, TW_MARKED_BLOCKED = 2, TW_NO_COST = 4, TW_NO_HEIGHT = 8 };

/* With neither array every cell has `fill`. `real`, if present, is always right; `whole` is present
 * and right for every open cell whenever the range is small. Other cells hold finite numbers. */
typedef struct tw_numbers {
    int16_t *whole;
    double *real;
    double fill;
} tw_numbers;

/* Least is above most when no cell is open. */
typedef struct tw_range {
    double least, most;
    bool fractional;
} tw_range;

typedef struct tw_plane {
    tw_numbers values;
    tw_range *ranges; /* a binary tree over chunks of cells, with the root at 1 */
    uint32_t chunks;
} tw_plane;

static TW_INLINE double tw_value(const tw_numbers *values, tw_cell cell) {
    return values->real ? values->real[cell] : values->whole ? values->whole[cell] : values->fill;
}

static TW_INLINE bool tw_is_whole(double value) {
    return fabs(value) >= 0x1p52 || value == (double)(int64_t)value;
}

static TW_INLINE bool tw_is_small(double value) {
    return fabs(value) <= INT16_MAX && value == (int16_t)value;
}

static inline bool tw_range_is_small(tw_range range) {
    return !range.fractional && range.least >= -INT16_MAX && range.most <= INT16_MAX;
}

static inline bool tw_plane_exists(const tw_plane *plane) {
    return plane->values.whole || plane->values.real;
}

tw_range tw_plane_range(const tw_plane *plane);
/* For building: gives the plane one of its two arrays, holding the values that it has so far. */
bool tw_plane_add_array(tw_plane *plane, const tw_layout *layout, const tw_allocator *allocator,
                        bool real);
/* Ends building: finds the ranges and keeps the arrays that they call for. */
bool tw_plane_finish(tw_plane *plane, const tw_layout *layout, const tw_allocator *allocator,
                     const uint8_t *states);
/* Allocates all that an edit of any cell to `value`, or of a state, could need. */
bool tw_plane_reserve(tw_plane *plane, const tw_layout *layout, const tw_allocator *allocator,
                      const uint8_t *states, double value);
/* Call it also when only the cell's state has changed. */
void tw_plane_set(tw_plane *plane, const uint8_t *states, tw_cell cell, double value);
void tw_plane_destroy(tw_plane *plane, const tw_allocator *allocator);

#endif
