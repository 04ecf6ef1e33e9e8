/* The formats that need other libraries. These fail (fail.h) rather than return errors. */
#ifndef TILEWAY_CLI_FILES_H
#define TILEWAY_CLI_FILES_H

#include "job.h"

/* A number about a route: a key in the JSON, and a line for a person. */
typedef struct fact {
    const char *key, *label, *unit; /* such as "length", "Length" and "m" */
    double value;
} fact;

enum { MAX_FACTS = 8 };

/* Ends with a NULL title. */
extern const flag_group file_flag_groups[];

/* Reads the map or a layer, in any format, and returns the reader's errors. A layer is read into
 * another document than the job's, and is refused if it does not lie on the job's. */
tw_status files_read(map_job *job, const input *file, const tw_read_options *options,
                     tw_document *document, tw_error *error);
/* Refuses flags for kinds of file that were not read. `kinds` has a bit for each tw_file_kind. */
void files_check_flags(const map_job *job, unsigned kinds);
/* Once every file is read, refuses the flags that none of them used. */
void files_finish_reading(map_job *job);
/* Turns a flag's value into the name of a tile; false if it is meant as a plain X,Y. */
bool files_locate(const map_job *job, const char *flag_name, const char *text, tw_tile *name);
/* Fills up to MAX_FACTS and returns how many. */
size_t files_route_facts(const map_job *job, const tw_path *path, fact *facts);
/* Whether these formats write the command's answer as `ending`, such as ".gpx", in lower case.
 * Asked before the search, and before the program's own formats. Pictures are not asked about. */
bool files_can_write(const map_job *job, const char *ending);
/* `running` is the cost so far at each tile. */
void files_write_route(const map_job *job, const char *ending, const tw_path *path,
                       const double *running, const output *out);
void files_write_field(map_job *job, const tw_field *field, const output *out);
void files_write_png(const tw_picture *picture, const output *out);
void files_close(map_job *job);

#endif
