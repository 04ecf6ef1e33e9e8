/* Threads and locks over pthreads or Win32. With TW_NO_THREADS the locks do nothing. */
#ifndef TW_BASE_THREAD_H
#define TW_BASE_THREAD_H

#include "base/compiler.h"

#if defined(__wasm__) && !defined(TW_NO_THREADS)
#define TW_NO_THREADS
#endif

#if defined(TW_NO_THREADS) || defined(_WIN32)
/* An SRWLOCK, a CONDITION_VARIABLE and a HANDLE are one pointer each. */
typedef void *tw_mutex;
typedef void *tw_signal;
typedef void *tw_thread_handle;
#else
#include <pthread.h>
typedef pthread_mutex_t tw_mutex;
typedef pthread_cond_t tw_signal;
typedef pthread_t tw_thread_handle;
#endif

typedef struct tw_thread {
    void (*main)(void *argument);
    void *argument;
    tw_thread_handle handle;
} tw_thread;

void tw_mutex_init(tw_mutex *mutex);
void tw_mutex_destroy(tw_mutex *mutex);
void tw_lock(tw_mutex *mutex);
void tw_unlock(tw_mutex *mutex);
/* Changes in the child of a fork, where other threads are gone. */
long tw_process_id(void);

#ifndef TW_NO_THREADS
void tw_signal_init(tw_signal *signal);
void tw_signal_destroy(tw_signal *signal);
void tw_signal_wait(tw_signal *signal, tw_mutex *mutex);
void tw_signal_all(tw_signal *signal);

/* `thread` must stay where it is until joined. */
bool tw_thread_start(tw_thread *thread);
void tw_thread_join(tw_thread *thread);
void tw_yield(void);
uint64_t tw_microseconds(void);
#endif

#endif
