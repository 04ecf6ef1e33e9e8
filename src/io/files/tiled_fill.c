/* Fills a polygon along the lines of tile centres: rows, or columns if those are staggered. */
#include "tiled.h"

#include <math.h>
#include <stdlib.h>

/* Tile i of line k has its centre `first_along + i * step` along the line, plus `shift` on a
 * staggered line, and the line lies at `first_line + k * pitch`. */
typedef struct lattice {
    bool columns;
    double first_along, step, shift, first_line, pitch;
} lattice;

static lattice lattice_of(tiled_reader *reader) {
    double width = (double)tw_tiled_whole(reader, reader->map, "tilewidth", 0, 1, INT32_MAX);
    double height = (double)tw_tiled_whole(reader, reader->map, "tileheight", 0, 1, INT32_MAX);
    /* Isometric objects are measured in tile heights along both axes. */
    if (reader->orientation == TILED_ISOMETRIC)
        width = height;
    if (reader->orientation != TILED_STAGGERED && reader->orientation != TILED_HEXAGONAL)
        return (lattice){false, width / 2, width, 0, height / 2, height};

    /* Tiled draws staggered lines at whole pixels, so it rounds these halves. */
    double side =
        reader->orientation == TILED_HEXAGONAL
            ? (double)tw_tiled_whole(reader, reader->map, "hexsidelength", 0, 0, INT32_MAX)
            : 0;
    double half = fmax(1, trunc((reader->stagger_x ? height : width) / 2));
    double tip = trunc(((reader->stagger_x ? width : height) - side) / 2);
    return (lattice){reader->stagger_x, half, 2 * half, half, tip + side / 2, fmax(1, tip + side)};
}

/* The first index whose centre is at or past `position`, kept from `least` to `most`. */
static int32_t index_at(double position, double first, double step, int32_t least, int32_t most) {
    return (int32_t)fmin(fmax(ceil((position - first) / step), least), most);
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* With x along the lines. */
static tiled_point turned(const lattice *grid, tiled_point point) {
    return grid->columns ? (tiled_point){point.y, point.x} : point;
}

static size_t cross(const lattice *grid, const tiled_point *corners, size_t count, double line,
                    double *crossings) {
    size_t found = 0;
    tiled_point a = turned(grid, corners[count - 1]);
    for (size_t i = 0; i < count; i++) {
        tiled_point b = turned(grid, corners[i]);
        if ((a.y <= line) != (b.y <= line))
            crossings[found++] = a.x + (line - a.y) * (b.x - a.x) / (b.y - a.y);
        a = b;
    }
    qsort(crossings, found, sizeof *crossings, ascending);
    return found;
}

bool tw_tiled_fill(tiled_reader *reader, const tiled_point *corners, size_t count) {
    lattice grid = lattice_of(reader);
    double *crossings = malloc(count * sizeof *crossings);
    if (!tw_tiled_have(reader, crossings) || reader->status != TW_OK) {
        free(crossings);
        return false;
    }
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, turned(&grid, corners[i]).y);
        high = fmax(high, turned(&grid, corners[i]).y);
    }
    const tw_frame *frame = &reader->document->frame;
    tw_tile least = frame->origin, most = {least.x + frame->width, least.y + frame->height};
    if (grid.columns) {
        least = (tw_tile){least.y, least.x};
        most = (tw_tile){most.y, most.x};
    }
    bool any = false;
    int32_t last_line = index_at(high, grid.first_line, grid.pitch, least.y, most.y);
    for (int32_t k = index_at(low, grid.first_line, grid.pitch, least.y, most.y); k < last_line;
         k++) {
        size_t found = cross(&grid, corners, count, grid.first_line + k * grid.pitch, crossings);
        double first = grid.first_along + ((k & 1) != reader->stagger_even ? grid.shift : 0);
        for (size_t c = 0; c + 1 < found; c += 2) {
            int32_t end = index_at(crossings[c + 1], first, grid.step, least.x, most.x);
            for (int32_t i = index_at(crossings[c], first, grid.step, least.x, most.x); i < end;
                 i++) {
                size_t cell = tw_tiled_cell(reader, grid.columns ? k : i, grid.columns ? i : k);
                reader->cells[cell] |= TILED_CELL_WALL;
                any = true;
            }
        }
    }
    free(crossings);
    return any;
}
