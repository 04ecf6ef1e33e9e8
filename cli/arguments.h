/* The command line: tables of flags, and the values that were given for them. */
#ifndef TILEWAY_CLI_ARGUMENTS_H
#define TILEWAY_CLI_ARGUMENTS_H

#include "tileway/tileway.h"

typedef enum command_bit {
    PATH = 1 << 0,
    FIELD = 1 << 1,
    BATCH = 1 << 2,
    COMPARE = 1 << 3,
    CHECK = 1 << 4,
    PREPARE = 1 << 5,
    INFO = 1 << 6,
    GENERATE = 1 << 7,
    MAP_COMMANDS = PATH | FIELD | BATCH | COMPARE | CHECK | PREPARE | INFO
} command_bit;

typedef struct flag {
    const char *name;  /* such as "--grid" */
    const char *value; /* its placeholder in the help, ending in "..." if the flag may be repeated;
                          NULL for a switch */
    unsigned commands; /* the command_bits that take it */
    const char *help;  /* the help wraps it */
} flag;

typedef struct flag_group {
    const char *title;
    const flag *flags; /* ends with a NULL name */
} flag_group;

typedef struct given_flag {
    const flag *flag;
    const char *value; /* "" for a switch */
} given_flag;

typedef struct arguments {
    command_bit command;
    const char *files[2];
    given_flag *given;
    size_t count;
    char *flag_file; /* the text of --flags, which values point into */
} arguments;

typedef struct command {
    const char *name;
    command_bit bit;
    int file_count;
    const char *usage, *summary, *details, *example;
    int (*run)(const arguments *args);
} command;

/* Reads the words after the command's name. */
arguments parse_arguments(const command *chosen, int count, char **words);
void release_arguments(arguments *args);
/* The program's groups of flags in turn, then NULL. */
const flag_group *flag_group_at(size_t index);
/* Whether the flag may be repeated. */
bool flag_repeats(const flag *f);

/* These stop the program at a value that makes no sense, naming the flag. */

/* The value of a flag, or NULL if it was not given. */
const char *flag_text(const arguments *args, const char *name);
/* The next value of a repeated flag, or NULL. `cursor` starts at 0. */
const char *flag_next(const arguments *args, const char *name, size_t *cursor);
size_t flag_count(const arguments *args, const char *name);
/* A number from `least` to `most`, which may be infinite. */
double flag_number(const arguments *args, const char *name, double absent, double least,
                   double most);
uint64_t flag_whole(const arguments *args, const char *name, uint64_t absent, uint64_t least,
                    uint64_t most);
/* A value of one of the library's enums. */
int flag_enum(const arguments *args, const char *name, tw_names names, int absent);
/* The index of the value among those in the flag's placeholder, such as "yes|no"; -1 if absent. */
int flag_choice(const arguments *args, const char *name);

#endif
