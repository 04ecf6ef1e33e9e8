/* Lets searches share a map while an edit has it alone. The interpreter lock guards the
 * bookkeeping, so a call that need not wait takes no other lock, and a fork inherits none. */
#include "binding.h"

#include <math.h>
#include <time.h>

/* Taking the interpreter lock can cost milliseconds when other threads are busy. */
#define SECONDS_BETWEEN_REPORTS 0.05
#define MICROSECONDS_BETWEEN_SIGNAL_CHECKS 50000

struct Worker {
    Worker *next;
    tw_searcher *searcher;
    Call *call;
    int threads;
};

struct Waiter {
    Waiter *next;
    const Call *call;
    PyThread_type_lock bell;
    bool rung;
};

/* Forks that led to this process. Like the fork itself, it belongs to the process. */
static unsigned forks; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

PyObject *note_fork(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    forks++;
    Py_RETURN_NONE;
}

void return_worker(World *world, Worker *worker) {
    worker->next = world->idle;
    world->idle = worker;
}

void destroy_workers(World *world) {
    while (world->idle) {
        Worker *worker = world->idle;
        world->idle = worker->next;
        tw_searcher_destroy(worker->searcher);
        PyMem_Free(worker);
    }
}

void release_interpreter(Call *call) {
    call->unlocked = PyEval_SaveThread();
}

void take_interpreter(Call *call) {
    if (call->unlocked)
        PyEval_RestoreThread(call->unlocked);
    call->unlocked = NULL;
}

static bool is_time_to_report(Call *call) {
    struct timespec clock = {0};
    (void)timespec_get(&clock, TIME_UTC);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (call->last_report == 0 && !call->progress)
        call->last_report = now;
    if (fabs(now - call->last_report) < SECONDS_BETWEEN_REPORTS)
        return false;
    call->last_report = now;
    return true;
}

/* Runs signal handlers and the user's callback. An exception from either cancels the call. */
static bool report_progress(void *context, double fraction) {
    Call *call = ((Worker *)context)->call;
    if (!is_time_to_report(call))
        return true;
    bool was_unlocked = call->unlocked != NULL;
    take_interpreter(call);
    if (!PyErr_Occurred() && PyErr_CheckSignals() == 0 && call->progress)
        Py_XDECREF(PyObject_CallFunction(call->progress, "d", fraction));
    bool go_on = !PyErr_Occurred();
    if (was_unlocked)
        release_interpreter(call);
    return go_on;
}

static Worker *take_worker(World *world, int threads, tw_error *error) {
    for (Worker **link = &world->idle; *link; link = &(*link)->next) {
        Worker *worker = *link;
        if (worker->threads == threads) {
            *link = worker->next;
            return worker;
        }
    }
    Worker *worker = PyMem_Malloc(sizeof *worker);
    if (!worker)
        return (Worker *)PyErr_NoMemory();
    *worker = (Worker){.threads = threads};
    tw_searcher_options options = {
        .threads = threads, .progress = report_progress, .context = worker};
    tw_status status = tw_searcher_create(world->map, &options, &worker->searcher, error);
    if (status == TW_OK)
        return worker;
    PyMem_Free(worker);
    return (Worker *)raise_status(status, error);
}

void adopt_worker(Call *call, Worker *worker) {
    call->worker = worker;
    call->searcher = worker->searcher;
    worker->call = call;
}

static void wake_waiters(World *world) {
    for (Waiter *waiter = world->waiters; waiter; waiter = waiter->next) {
        if (!waiter->rung)
            PyThread_release_lock(waiter->bell);
        waiter->rung = true;
    }
}

static bool clash(const Call *one, const Call *other) {
    return other && (one->access == ACCESS_ALONE || other->access == ACCESS_ALONE);
}

static bool is_nested(const World *world, const Call *call) {
    for (const Call *other = world->calls; other; other = other->next)
        if (other->thread == call->thread)
            return true;
    return false;
}

/* Calls go in the order they came, or a stream of one kind would keep the others out. A signal
 * handler's call takes the place of the waiting call that it interrupted. */
static bool has_turn(World *world, const Call *call) {
    if (world->forks != forks) {
        /* The threads that were using the map stayed in the parent. */
        world->forks = forks;
        world->calls = NULL;
        world->waiters = NULL;
    }
    for (const Waiter *ahead = world->waiters; ahead && ahead->call->thread != call->thread;
         ahead = ahead->next)
        if (clash(call, ahead->call))
            return false;
    return !clash(call, world->calls);
}

static Waiter **find_link(World *world, const Waiter *waiter) {
    Waiter **link = &world->waiters;
    while (*link && *link != waiter)
        link = &(*link)->next;
    return link;
}

static bool wait_for_turn(World *world, const Call *call) {
    if (has_turn(world, call))
        return true;
    if (is_nested(world, call))
        return !clash(call, world->calls) ||
               REFUSE(PyExc_RuntimeError,
                      "the map is in use by the call that this callback interrupted");
    Waiter waiter = {.call = call, .bell = PyThread_allocate_lock()};
    if (!waiter.bell)
        return REFUSE(PyExc_MemoryError, "cannot make a lock");
    PyThread_acquire_lock(waiter.bell, NOWAIT_LOCK);
    *find_link(world, NULL) = &waiter;
    bool interrupted = false;
    do {
        PyThreadState *state = PyEval_SaveThread();
        PyLockStatus bell =
            PyThread_acquire_lock_timed(waiter.bell, MICROSECONDS_BETWEEN_SIGNAL_CHECKS, 1);
        PyEval_RestoreThread(state);
        if (bell == PY_LOCK_ACQUIRED)
            waiter.rung = false;
        interrupted = PyErr_CheckSignals() != 0;
    } while (!interrupted && !has_turn(world, call));
    Waiter **link = find_link(world, &waiter);
    if (*link)
        *link = waiter.next;
    PyThread_free_lock(waiter.bell);
    return !interrupted;
}

bool begin_call(Call *call, World *world, Access access, int threads) {
    /* Field by field, to leave the long error message untouched. */
    call->world = world;
    call->thread = PyThread_get_thread_ident();
    call->access = access;
    call->worker = NULL;
    call->unlocked = NULL;
    call->progress = NULL;
    call->last_report = 0;
    if (!wait_for_turn(world, call))
        return false;
    Worker *worker = threads ? take_worker(world, threads, &call->error) : NULL;
    if (threads && !worker)
        return false;
    if (worker)
        adopt_worker(call, worker);
    call->next = world->calls;
    world->calls = call;
    return true;
}

bool end_call(Call *call, tw_status status) {
    take_interpreter(call);
    World *world = call->world;
    if (call->worker)
        return_worker(world, call->worker);
    for (Call **link = &world->calls; *link; link = &(*link)->next)
        if (*link == call) {
            *link = call->next;
            break;
        }
    if (!world->calls)
        wake_waiters(world);
    if (status < 0)
        raise_status(status, &call->error);
    return !PyErr_Occurred();
}
