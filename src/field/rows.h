/* Reads a memo's costs and optimal directions for consecutive cells of one row. */
#ifndef TW_FIELD_ROWS_H
#define TW_FIELD_ROWS_H

#include "field/memo.h"

/* Either output may be NULL. */
void tw_memo_read_row(const tw_memo *memo, tw_cell first, size_t count, double *costs,
                      uint8_t *moves);

#endif
