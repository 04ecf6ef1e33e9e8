#include "jump/jump.h"
const char *tw_jump_refusal(const tw_rules *rules) { (void)rules; return "it is not built"; }
tw_status tw_jump_path(tw_searcher *s, const tw_rules *r, tw_cell a, tw_cell b, tw_algorithm m, tw_effort *e) { (void)s, (void)r, (void)a, (void)b, (void)m, (void)e; return TW_ERROR_UNSUPPORTED; }
tw_status tw_jump_warm(const tw_rules *r, tw_algorithm m) { (void)r, (void)m; return TW_OK; }
