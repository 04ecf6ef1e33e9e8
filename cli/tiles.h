/* From the user's names for tiles to the map's own. These fail at a tile that is off the map. */
#ifndef TILEWAY_CLI_TILES_H
#define TILEWAY_CLI_TILES_H

#include "job.h"

/* `file` and `line` say where the name was read; the line is left out if it is 0. */
tw_tile locate(const map_job *job, tw_tile name, const char *file, size_t line);
/* The tiles of a repeated flag, to be passed to release_tiles. */
tw_tiles flag_tiles(const map_job *job, const char *name);
void release_tiles(tw_tiles tiles);
/* Adds the walls, ledges, edges and links that flags name to the map. */
void add_connections(const map_job *job);

static inline tw_tile name_of(const map_job *job, tw_tile tile) {
    return tw_frame_name(&job->document.frame, tile);
}

#endif
