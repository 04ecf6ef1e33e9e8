#include "base/thread.h"
#include "tileway/tileway.h"

#ifdef TW_NO_THREADS
void tw_mutex_init(tw_mutex *mutex) {
    (void)mutex;
}

void tw_mutex_destroy(tw_mutex *mutex) {
    (void)mutex;
}

void tw_lock(tw_mutex *mutex) {
    (void)mutex;
}

void tw_unlock(tw_mutex *mutex) {
    (void)mutex;
}

long tw_process_id(void) {
    return 1;
}

int tw_core_count(void) {
    return 1;
}
#endif
