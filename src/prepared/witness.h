/* Which shortcuts the contraction of a node needs. */
#ifndef TW_PREPARED_WITNESS_H
#define TW_PREPARED_WITNESS_H

#include "prepared/graph.h"
#include "prepared/lanes.h"

enum { TW_WITNESS_LANES = 2 * TW_LANES, TW_WITNESS_ROWS = 4096 };

/* One thread's memory. It searches from eight neighbours at once: a row holds the costs from each
 * of them to one node. */
typedef struct tw_witnesses {
    double rows[TW_WITNESS_ROWS][TW_WITNESS_LANES]; /* row 0 is all infinity */
    uint32_t nodes[TW_WITNESS_ROWS];
    uint32_t row_count;
    uint16_t row_of[]; /* for each node of the graph */
} tw_witnesses;

/* For a node with `ins` arcs in and `outs` out, a matrix of (ins + 1) x (outs + 1) marks.
 * [i][j] is set if in-arc i and out-arc j need a shortcut; with one side, only for j above i.
 * [i][outs] and [ins][j] are set if those arcs may lie on a cheapest path. */
typedef struct tw_verdict {
    uint32_t node;
    uint32_t *marks;
    uint64_t work;
    uint32_t price;
    bool accepted;
} tw_verdict;

/* NULL if memory runs out. */
tw_witnesses *tw_witnesses_create(const tw_graph *graph);
/* Fills in a verdict's marks and adds to its work. Returns the harm that contracting its node now
 * would do, in levels of the hierarchy. Nodes that are `leaving` and have a lower number will be
 * gone first, so they serve as no witness. */
double tw_judge(tw_witnesses *witnesses, const tw_graph *graph, const uint8_t *leaving,
                bool thorough, tw_verdict *verdict);

#endif
