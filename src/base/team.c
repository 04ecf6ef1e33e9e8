#include "base/team.h"

#include "base/atomic.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/thread.h"

enum { CROWDED_AFTER = 256, TRY_AGAIN_AFTER = 4096, TRIAL = 32 }; /* runs alone */

#ifndef TW_NO_THREADS

/* Waking a thread costs tens of microseconds, so waits about that short are spun instead. */
enum { WORKER_SPIN_US = 200, CALLER_SPIN_US = 100, PAUSES_PER_LOOK = 64, CACHE_LINE = 64 };

typedef struct tw_workers {
    tw_atomic unclaimed; /* jobs on offer; negative asks the workers to quit */
    tw_job *job;
    void *argument;
    int count;
    char apart[CACHE_LINE];
    tw_atomic finished; /* by workers, ever */
    char apart_again[CACHE_LINE];
    tw_atomic worker_asleep, caller_asleep;
    intptr_t awaited; /* what `finished` will be when the current run is over */
    tw_mutex mutex;
    tw_signal work_offered, work_finished;
    long process;
    int started;
    tw_thread threads[];
} tw_workers;

static bool run_one_job(tw_workers *workers) {
    for (intptr_t left; (left = tw_atomic_load(&workers->unclaimed)) > 0;) {
        if (tw_atomic_swap_if(&workers->unclaimed, left, left - 1)) {
            workers->job(workers->argument, workers->count - (int)left);
            return true;
        }
    }
    return false;
}

static void wake(tw_workers *workers, tw_atomic *asleep, tw_signal *signal) {
    if (!tw_atomic_load(asleep))
        return;
    tw_lock(&workers->mutex);
    tw_atomic_store(asleep, 0);
    tw_unlock(&workers->mutex);
    tw_signal_all(signal);
}

static bool spin_until_changed(const tw_atomic *watched, intptr_t value, bool worker) {
    for (uint64_t deadline = 0;;) {
        for (int i = 0; i < PAUSES_PER_LOOK; i++) {
            if (tw_atomic_load(watched) != value)
                return true;
            tw_pause();
        }
        uint64_t now = tw_microseconds();
        if (!deadline)
            deadline = now + (worker ? WORKER_SPIN_US : CALLER_SPIN_US);
        if (now >= deadline)
            return false;
        if (worker) /* an idle worker must not keep a busy core from anyone */
            tw_yield();
    }
}

/* May return early. */
static void await_change(tw_workers *workers, const tw_atomic *watched, intptr_t value,
                         bool worker) {
    if (spin_until_changed(watched, value, worker))
        return;
    tw_lock(&workers->mutex);
    tw_atomic_store(worker ? &workers->worker_asleep : &workers->caller_asleep, 1);
    if (tw_atomic_load(watched) == value)
        tw_signal_wait(worker ? &workers->work_offered : &workers->work_finished, &workers->mutex);
    tw_unlock(&workers->mutex);
}

static void work(void *argument) {
    tw_workers *workers = argument;
    while (tw_atomic_load(&workers->unclaimed) >= 0) {
        if (run_one_job(workers)) {
            tw_atomic_add(&workers->finished, 1);
            wake(workers, &workers->caller_asleep, &workers->work_finished);
        } else {
            await_change(workers, &workers->unclaimed, 0, true);
        }
    }
}

static void dismiss(tw_team *team) {
    tw_workers *workers = team->workers;
    /* After a fork the threads are gone and their locks may be held: only the memory is ours. */
    if (workers && workers->process == tw_process_id()) {
        tw_atomic_store(&workers->unclaimed, -1);
        wake(workers, &workers->worker_asleep, &workers->work_offered);
        for (int i = 0; i < workers->started; i++)
            tw_thread_join(&workers->threads[i]);
        tw_signal_destroy(&workers->work_offered);
        tw_signal_destroy(&workers->work_finished);
        tw_mutex_destroy(&workers->mutex);
    }
    tw_free(team->allocator, workers);
    team->workers = NULL;
}

static tw_status hire(tw_team *team, int wanted) {
    /* Workers lost to a fork do harm only to a caller who would wake them or wait for them. */
    bool needed = team->insist || !tw_team_is_awake(team);
    if (team->workers && needed && team->workers->process != tw_process_id())
        dismiss(team);
    tw_workers *workers = team->workers;
    if (!workers) {
        size_t size = sizeof *workers + (size_t)team->size * sizeof(tw_thread);
        workers = team->workers = tw_alloc_zeroed(team->allocator, 1, size);
        if (!workers)
            return TW_ERROR_MEMORY;
        workers->process = tw_process_id();
        tw_mutex_init(&workers->mutex);
        tw_signal_init(&workers->work_offered);
        tw_signal_init(&workers->work_finished);
    }
    for (; workers->started < wanted; workers->started++) {
        tw_thread *thread = &workers->threads[workers->started];
        *thread = (tw_thread){.main = work, .argument = workers};
        if (!tw_thread_start(thread))
            return TW_ERROR_MEMORY;
    }
    return TW_OK;
}

static tw_status share(tw_team *team, tw_job *job, void *argument, int count) {
    TW_TRY(hire(team, TW_MIN(count, team->size) - 1));
    tw_workers *workers = team->workers;
    workers->job = job;
    workers->argument = argument;
    workers->count = count;
    tw_atomic_store(&workers->unclaimed, count - 1);
    wake(workers, &workers->worker_asleep, &workers->work_offered);

    job(argument, 0);
    int elsewhere = count - 1;
    while (!team->insist && run_one_job(workers))
        elsewhere--;
    team->busiest = TW_MAX(team->busiest, TW_MIN(elsewhere + 1, team->size));
    team->runs_alone =
        elsewhere ? TW_MAX(team->runs_alone - 2, 0) : TW_MIN(team->runs_alone + 1, CROWDED_AFTER);
    workers->awaited = (intptr_t)((uintptr_t)workers->awaited + (uintptr_t)elsewhere);
    for (intptr_t seen; (seen = tw_atomic_load(&workers->finished)) != workers->awaited;)
        await_change(workers, &workers->finished, seen, false);
    return TW_OK;
}

#endif

void tw_team_init(tw_team *team, const tw_allocator *allocator,
                  const tw_searcher_options *options) {
    *team = (tw_team){.allocator = allocator,
                      .size = TW_MAX(1, TW_MIN(options->threads, TW_MAX_THREADS)),
                      .run_jobs = options->run_jobs,
                      .context = options->context};
#ifdef TW_NO_THREADS
    if (!team->run_jobs)
        team->size = 1;
#endif
}

void tw_team_destroy(tw_team *team) {
#ifndef TW_NO_THREADS
    dismiss(team);
#endif
    team->size = 0;
}

tw_status tw_team_run(tw_team *team, tw_job *job, void *argument, int count) {
    if (count > 1 && team->size > 1) {
        if (team->run_jobs) {
            team->run_jobs(team->context, job, argument, count);
            team->busiest = TW_MAX(team->busiest, TW_MIN(count, team->size));
            return TW_OK;
        }
#ifndef TW_NO_THREADS
        return share(team, job, argument, count);
#endif
    }
    for (int index = 0; index < count; index++)
        job(argument, index);
    return TW_OK;
}

bool tw_team_is_awake(const tw_team *team) {
#ifndef TW_NO_THREADS
    if (team->workers)
        return !tw_atomic_load(&team->workers->worker_asleep);
#endif
    (void)team;
    return false;
}

bool tw_team_shares_next(tw_team *team) {
    if (tw_team_width(team) <= 1)
        return false;
    if (team->runs_alone < CROWDED_AFTER)
        return true;
    if (++team->runs_alone == TRY_AGAIN_AFTER)
        team->runs_alone = CROWDED_AFTER - TRIAL;
    return false;
}

int tw_team_width(tw_team *team) {
    if (team->size == 1 || team->run_jobs)
        return team->size;
    if (!team->cores)
        team->cores = tw_core_count();
    return TW_MIN(team->size, team->cores);
}
