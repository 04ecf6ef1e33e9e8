/* What the program needs from the operating system. These fail (fail.h) rather than return errors. */
#ifndef TILEWAY_CLI_SYSTEM_H
#define TILEWAY_CLI_SYSTEM_H

#include "tileway/draw.h"

#include <stdio.h>

typedef struct input {
    const char *path; /* NULL for standard input */
    const char *name; /* for messages */
    const char *bytes;
    size_t size;
    bool mapped; /* so looking at the first bytes of a huge file costs nothing */
} input;

/* "-" is standard input. */
input input_open(const char *path);
void input_close(input *input);
/* Whether both name one file, through links too. "-" is standard input. */
bool same_file(const char *input_path, const char *output_path);

/* A file that replaces its target only once it is whole. Write to `stream`, or, with a library that
 * wants a name, to the file `temporary`. One may be open at a time. */
typedef struct output {
    const char *name; /* for messages */
    char *target, *temporary;
    FILE *stream;
} output;

output output_open(const char *path);
void output_commit(output *output);

double now_us(void);
bool is_terminal(FILE *stream);
/* The room on standard output, and whether to use colour. */
tw_terminal describe_terminal(void);

#endif
