/* A line on a terminal's standard error that shows how far a long call has come. */
#ifndef TILEWAY_CLI_PROGRESS_H
#define TILEWAY_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct progress {
    const char *label;  /* NULL shows nothing */
    double due_us;      /* of the next update */
    double base, share; /* the part of the whole that the current call covers */
    bool shown;
} progress;

/* Nothing appears for the first half second. */
void progress_start(progress *state, const char *label);
/* Has the type of tw_searcher_options.progress; `context` is the progress. Returns true. */
bool progress_update(void *context, double fraction);
/* Wipes the line. */
void progress_end(progress *state);

#endif
