/* What jump search keeps for one set of rules. The bitmaps and the graph are each built once the
 * queries without them have taken about as long as building does. They change speed alone. */
#ifndef TW_JUMP_TABLES_H
#define TW_JUMP_TABLES_H

#include "jump/census.h"
#include "jump/graph.h"

typedef enum tw_stage { TW_STAGE_TILES, TW_STAGE_BITS, TW_STAGE_GRAPH } tw_stage;

typedef struct tw_jump_tables {
    tw_derived derived;
    tw_turns turns;
    tw_lines lines;
    tw_census census;
    tw_atomic stage;
    tw_atomic work;      /* done at this stage */
    uint8_t *bits;       /* from TW_STAGE_BITS on */
    tw_jump_graph graph; /* at TW_STAGE_GRAPH */
} tw_jump_tables;

/* NULL if memory runs out. All of these are safe from any thread. */
tw_jump_tables *tw_jump_tables_of(const tw_rules *rules);
/* Builds all that the stage has and the tables lack. */
tw_status tw_jump_tables_reach(tw_jump_tables *tables, const tw_rules *rules, tw_stage stage);
/* A scan at that stage, whose allowance ends where the next stage is earned. */
tw_scan tw_jump_tables_scan(const tw_jump_tables *tables, const tw_rules *rules, tw_stage stage,
                            tw_landings *landings);
/* Counts a query's work toward the next stage, and builds that if it is earned. */
tw_status tw_jump_tables_earn(tw_jump_tables *tables, const tw_rules *rules, tw_stage stage,
                              uint64_t work);

#endif
