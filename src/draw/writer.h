/* Growing text. After a failed allocation it ignores writes, and finishing reports the failure. */
#ifndef TW_DRAW_WRITER_H
#define TW_DRAW_WRITER_H

#include "tileway/draw.h"

typedef struct tw_writer {
    tw_picture picture; /* set its allocator before writing */
    size_t capacity;
    bool failed;
} tw_writer;

void tw_write_bytes(tw_writer *writer, const char *bytes, size_t size);
/* A printf for %s, %d, %c (a colour as #rrggbb) and %f (to a hundredth, in any locale). */
void tw_write(tw_writer *writer, const char *format, ...);
/* Hands the text over if `status` is TW_OK and nothing failed; otherwise releases it. */
tw_status tw_writer_finish(tw_writer *writer, tw_status status, tw_picture *picture,
                           tw_error *error);

#endif
