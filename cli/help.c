/* The help and the manual page, both made from the tables of commands and flags. */
#include "commands.h"

#include <stdio.h>
#include <string.h>

enum { LINE_WIDTH = 79, HELP_COLUMN = 26 };

#define PURPOSE "exact shortest paths on square and hexagonal tile maps"

static const char about_maps[] =
    "MAP is a text map (0-9 a height, # or * blocked, . open), a Moving AI map, a table of numbers "
    "or terrain names, a Tiled map, a PNG image or an elevation raster; - is standard input. A "
    "tile "
    "is X,Y: column and row, from 0 at the top left.";

static const char about_exit_status[] =
    "The exit status is 0 for an answer; 1 if there is no path, or a scenario's length does not "
    "match; 2 for bad usage or input.";

/* Prints from `column` on, indenting later lines by as much. */
static void print_wrapped(const char *text, int column) {
    for (int at = column; *text; text += *text == ' ') {
        int word = (int)strcspn(text, " ");
        if (at > column && at + 1 + word > LINE_WIDTH) {
            at = printf("\n%*s", column, "") - 1;
        }
        at += printf("%s%.*s", at > column ? " " : "", word, text);
        text += word;
    }
    putchar('\n');
}

void print_overview(const command *commands) {
    puts("tileway: " PURPOSE "\n\nUsage: tileway COMMAND ... [flags]\n");
    for (const command *c = commands; c->name; c++) {
        int used = printf("  %s %s", c->name, c->usage);
        printf("%*s%s\n", 36 - used, "", c->summary);
    }
    putchar('\n');
    print_wrapped(about_maps, 0);
    putchar('\n');
    print_wrapped(about_exit_status, 0);
    printf("\nExample: tileway %s %s\n", commands->name, commands->example);
    puts("\n'tileway COMMAND --help' lists a command's flags, such as --grid, --values,\n"
         "--json and --out. 'tileway --version' gives the version.");
}

static void print_group(const flag_group *group, command_bit bit) {
    bool titled = false;
    for (const flag *f = group->flags; f->name; f++) {
        if (!(f->commands & bit)) {
            continue;
        }
        if (!titled) {
            printf("\n%s:\n", group->title);
            titled = true;
        }
        int used = printf("  %s%s%s", f->name, f->value ? " " : "", f->value ? f->value : "");
        if (used > HELP_COLUMN - 2) {
            putchar('\n');
            used = 0;
        }
        printf("%*s", HELP_COLUMN - used, "");
        print_wrapped(f->help, HELP_COLUMN);
    }
}

void print_command_help(const command *chosen) {
    printf("Usage: tileway %s %s [flags]\n\n%s.\n", chosen->name, chosen->usage, chosen->summary);
    print_wrapped(chosen->details, 0);
    for (size_t i = 0; flag_group_at(i); i++) {
        print_group(flag_group_at(i), chosen->bit);
    }
    printf("\nExample: tileway %s %s\n", chosen->name, chosen->example);
}

/* Prints one line of roff text. */
static void print_roff(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    for (; *text; text++) {
        if (*text == '-' || *text == '\\' || *text == '\'') {
            fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", stdout);
        } else {
            putchar(*text);
        }
    }
    fputs(after, stdout);
}

static void print_roff_flag(const flag *f, const command *commands) {
    print_roff(".TP\n\\fB", f->name, "\\fR");
    print_roff(f->value ? " \\fI" : "", f->value ? f->value : "", "\\fR\n");
    print_roff("\\&", f->help, "\n");
    if ((f->commands & MAP_COMMANDS) == MAP_COMMANDS) {
        return;
    }
    const char *before = "(";
    for (const command *c = commands; c->name; c++) {
        if (f->commands & c->bit) {
            printf("%s%s", before, c->name);
            before = ", ";
        }
    }
    puts(")");
}

void print_manual(const command *commands) {
    puts(".\\\" Made by: tileway --manual\n"
         ".TH TILEWAY 1 \"\" \"tileway " TW_VERSION "\"\n"
         ".SH NAME\ntileway \\- " PURPOSE "\n.SH SYNOPSIS");
    for (const command *c = commands; c->name; c++) {
        print_roff("\\fBtileway ", c->name, "\\fR ");
        print_roff("", c->usage, " [flags]\n.br\n");
    }
    print_roff(".SH DESCRIPTION\n", about_maps, "\n.SH COMMANDS\n");
    for (const command *c = commands; c->name; c++) {
        print_roff(".TP\n.B ", c->name, "\n");
        print_roff("", c->summary, ".\n");
        print_roff("\\&", c->details, "\n");
    }
    puts(".SH OPTIONS\nA flag whose value ends in ... may be repeated.");
    for (size_t i = 0; flag_group_at(i); i++) {
        print_roff(".SS ", flag_group_at(i)->title, "\n");
        for (const flag *f = flag_group_at(i)->flags; f->name; f++) {
            print_roff_flag(f, commands);
        }
    }
    print_roff(".SH EXIT STATUS\n", about_exit_status, "\n");
    puts(".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf set, drawings are plain text.\n"
         ".TP\n.B COLUMNS\nThe width that a drawing must fit.\n.SH EXAMPLES\n.nf");
    for (const command *c = commands; c->name; c++) {
        print_roff("tileway ", c->name, " ");
        print_roff("", c->example, "\n");
    }
    puts(".fi");
}
