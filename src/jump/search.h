/* A* over jump points. */
#ifndef TW_JUMP_SEARCH_H
#define TW_JUMP_SEARCH_H

#include "jump/tables.h"
#include "search/searcher.h"

/* As tw_jump_path. */
tw_status tw_jump_search(tw_searcher *searcher, const tw_rules *rules, tw_jump_tables *tables,
                         tw_point start, tw_point goal, tw_effort *effort);

#endif
