/* Lines of sight between the centres of tiles. */
#ifndef TW_SEARCH_SIGHT_H
#define TW_SEARCH_SIGHT_H

#include "rules/steps.h"

/* Writes the tiles of a valid path between which straight lines do, and returns how many. */
size_t tw_keep_corners(const tw_walk *walk, tw_tiles path, tw_tile *corners);

#endif
