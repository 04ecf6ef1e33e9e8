#include "prepared/prepared.h"
#include "base/error.h"
bool tw_prepared_serves(const tw_prepared *p, const tw_rules *r) { (void)p, (void)r; return false; }
tw_status tw_prepared_path(tw_searcher *s, const tw_prepared *p, tw_cell a, tw_cell b, double *c, tw_effort *e) { (void)s, (void)p, (void)a, (void)b, (void)c, (void)e; return TW_ERROR_UNSUPPORTED; }
tw_status tw_prepared_matrix(tw_searcher *s, const tw_prepared *p, tw_tiles a, tw_tiles b, double *c) { (void)s, (void)p, (void)a, (void)b, (void)c; return TW_ERROR_UNSUPPORTED; }
tw_status tw_prepare(tw_searcher *s, const tw_rules *r, tw_prepared **p, tw_error *e) { (void)s, (void)r, (void)p; return tw_fail(e, TW_ERROR_UNSUPPORTED, "not built"); }
const void *tw_prepared_bytes(const tw_prepared *p, size_t *n) { (void)p, (void)n; return NULL; }
tw_status tw_prepared_load(const tw_rules *r, const void *b, size_t n, tw_prepared **p, tw_error *e) { (void)r, (void)b, (void)n, (void)p; return tw_fail(e, TW_ERROR_UNSUPPORTED, "not built"); }
void tw_prepared_destroy(tw_prepared *p) { (void)p; }
