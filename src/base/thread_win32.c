#include "base/thread.h"
#include "tileway/tileway.h"

#if !defined(TW_NO_THREADS) && defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

void tw_mutex_init(tw_mutex *mutex) {
    InitializeSRWLock((PSRWLOCK)mutex);
}

void tw_mutex_destroy(tw_mutex *mutex) {
    (void)mutex;
}

void tw_lock(tw_mutex *mutex) {
    AcquireSRWLockExclusive((PSRWLOCK)mutex);
}

void tw_unlock(tw_mutex *mutex) {
    ReleaseSRWLockExclusive((PSRWLOCK)mutex);
}

void tw_signal_init(tw_signal *signal) {
    InitializeConditionVariable((PCONDITION_VARIABLE)signal);
}

void tw_signal_destroy(tw_signal *signal) {
    (void)signal;
}

void tw_signal_wait(tw_signal *signal, tw_mutex *mutex) {
    SleepConditionVariableSRW((PCONDITION_VARIABLE)signal, (PSRWLOCK)mutex, INFINITE, 0);
}

void tw_signal_all(tw_signal *signal) {
    WakeAllConditionVariable((PCONDITION_VARIABLE)signal);
}

static unsigned __stdcall enter(void *argument) {
    tw_thread *thread = argument;
    thread->main(thread->argument);
    return 0;
}

bool tw_thread_start(tw_thread *thread) {
    thread->handle = (void *)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != NULL;
}

void tw_thread_join(tw_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void tw_yield(void) {
    SwitchToThread();
}

uint64_t tw_microseconds(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)((double)now.QuadPart * 1e6 / (double)rate.QuadPart);
}

long tw_process_id(void) {
    return (long)GetCurrentProcessId();
}

int tw_core_count(void) {
    DWORD_PTR allowed = 1, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    int count = 0;
    for (; allowed; allowed &= allowed - 1)
        count++;
    return TW_MAX(count, 1);
}
#endif
