/* One run of a command on a map: what was loaded, and how its tiles are named. */
#ifndef TILEWAY_CLI_JOB_H
#define TILEWAY_CLI_JOB_H

#include "arguments.h"
#include "progress.h"
#include "system.h"
#include "tileway/io.h"

typedef struct map_job {
    const arguments *args;
    const char *map_name; /* for messages */
    tw_document document; /* its layers are released once the map exists */
    tw_map *map;
    tw_rules_options rule_options;
    tw_rules *rules;
    tw_searcher *searcher;
    tw_prepared *prepared;
    progress progress;
    tw_overlay overlay;
    char ending[16]; /* of --out, in lower case with its dot; empty if it has none */
    int threads;
    double read_us, setup_us, search_us;
    struct file_state *files; /* belongs to files.h */
} map_job;

/* Reads the map and makes its rules and a searcher. */
void job_open(map_job *job, const arguments *args);
/* The first and last steps of job_open, for a command that makes a document of its own. */
void job_start(map_job *job, const arguments *args);
void job_make_map(map_job *job);
/* Prints the timings if they were asked for, and releases everything. */
void job_close(map_job *job, size_t queries);

/* Fails if --out names the same file. Every file that is read goes through here. */
void protect_input(const map_job *job, const char *path);
/* The whole of a file, or of standard input for "-". Protects it. */
input read_input(const map_job *job, const char *path);

#endif
