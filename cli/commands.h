/* Each command returns the program's exit status. */
#ifndef TILEWAY_CLI_COMMANDS_H
#define TILEWAY_CLI_COMMANDS_H

#include "arguments.h"

int run_path(const arguments *args);
int run_field(const arguments *args);
int run_batch(const arguments *args);
int run_compare(const arguments *args);
int run_check(const arguments *args);
int run_prepare(const arguments *args);
int run_info(const arguments *args);
int run_generate(const arguments *args);

/* `commands` ends with a NULL name. */
void print_overview(const command *commands);
void print_command_help(const command *chosen);
/* As roff, for docs/tileway.1. */
void print_manual(const command *commands);

#endif
