/* What the program needs from the operating system. These fail (fail.h) rather than return errors.
 */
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
void input_close(input *file);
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
void output_commit(output *out);
/* Removes the open output's temporary file, if there is one. */
void output_abandon(void);
/* Fails now, before a long search, if the file plainly cannot be written. */
void output_check(const char *path);

#define WIPE_LINE "\r\033[K"

static inline bool is_control(char c) {
    return (unsigned char)c < ' ' || c == '\177';
}

double now_us(void);
bool is_terminal(FILE *stream);
/* The room on standard output, and whether to use colour. */
tw_terminal describe_terminal(void);

/* What each platform gives system.c. */

/* Sets `bytes` and `size`; false if the stream has to be read instead. */
bool map_file(FILE *stream, input *file);
void unmap_file(const input *file);
/* The sizes are 0 where they are unknown. */
tw_terminal measure_terminal(void);

#endif
