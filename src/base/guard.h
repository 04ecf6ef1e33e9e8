/* A lock that a forked child can still take, though the thread that held it is gone. Whatever it
 * guards must be published last, so that the child never sees half of it. */
#ifndef TW_BASE_GUARD_H
#define TW_BASE_GUARD_H

#include "base/atomic.h"
#include "base/thread.h"

/* Zeroed, it is free. */
typedef struct tw_guard {
    tw_atomic process; /* where the mutex was set up; negated while that is under way */
    tw_mutex mutex;
} tw_guard;

void tw_guard_enter(tw_guard *guard);
void tw_guard_leave(tw_guard *guard);
void tw_guard_destroy(tw_guard *guard);

#endif
