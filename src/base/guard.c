#include "base/guard.h"

void tw_guard_enter(tw_guard *guard) {
    intptr_t self = tw_process_id();
    for (intptr_t seen; (seen = tw_atomic_load(&guard->process)) != self; tw_pause()) {
        if (seen != -self && tw_atomic_swap_if(&guard->process, seen, -self)) {
            tw_mutex_init(&guard->mutex);
            tw_atomic_store(&guard->process, self);
        }
    }
    tw_lock(&guard->mutex);
}

void tw_guard_leave(tw_guard *guard) {
    tw_unlock(&guard->mutex);
}

void tw_guard_destroy(tw_guard *guard) {
    if (tw_atomic_load(&guard->process) && tw_atomic_load(&guard->process) == tw_process_id())
        tw_mutex_destroy(&guard->mutex);
}
