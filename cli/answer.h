/* Sends an answer where the flags say: to a person, as JSON, or to the file of --out. */
#ifndef TILEWAY_CLI_ANSWER_H
#define TILEWAY_CLI_ANSWER_H

#include "job.h"
#include "printer.h"

typedef void print_function(printer *p, map_job *job, const void *result);

/* What a command can give. Any part may be NULL. */
typedef struct answer {
    const void *result;
    print_function *describe, *json, *csv;
    void (*write_other)(map_job *job, const void *result, const output *out); /* through files.h */
    const tw_scene *scene;
    bool no_drawing; /* in the terminal */
} answer;

/* Fails unless --out is absent or has one of `endings`, such as ".png .svg", or one of files.h. */
void require_ending(const map_job *job, const char *endings);
bool has_ending(const map_job *job, const char *ending);
bool wants_picture(const map_job *job);
/* The map, with the flags that all drawings share. */
tw_scene plain_scene(const map_job *job);
void deliver(map_job *job, const answer *given);
/* The part of deliver that writes --out. */
void write_answer(map_job *job, const answer *given);

printer *open_standard_output(void);
/* How the map was read, for a person. */
void describe_map(printer *p, const map_job *job);
/* A line that ends with the name of --out. */
void describe_out(printer *p, const map_job *job, const char *before);
void describe_seconds(printer *p, double seconds);
/* A cost for a person, with its unit if it has one. */
void describe_cost(printer *p, const map_job *job, double cost);
/* By their names. */
void print_json_tiles(printer *p, const map_job *job, tw_tiles tiles);
int exit_status(tw_status status);

/* Gives the values of `count` tiles of the map, in row order. */
typedef void row_reader(const map_job *job, const void *source, tw_tile first, size_t count,
                        double *values);
/* Prints the frame's rows as a table, or as a JSON list of lists. */
void print_rows(printer *p, const map_job *job, row_reader *read, const void *source, bool json);

#endif
