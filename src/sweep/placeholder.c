#include "sweep/sweep.h"
tw_status tw_sweep_field(tw_searcher *s, const tw_walk *w, tw_labels *l, const tw_cell *c, size_t n, double m) { (void)s, (void)w, (void)l, (void)c, (void)n, (void)m; return TW_ERROR_UNSUPPORTED; }
tw_status tw_sweep_path(tw_searcher *s, const tw_rules *r, tw_cell a, tw_cell b, tw_effort *e) { (void)s, (void)r, (void)a, (void)b, (void)e; return TW_ERROR_UNSUPPORTED; }
