#include "arguments.h"

#include "fail.h"
#include "system.h"
#include "tileway/io.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_named(const flag *f, const char *name, size_t size) {
    return strncmp(f->name, name, size) == 0 && f->name[size] == 0;
}

bool flag_repeats(const flag *f) {
    return f->value && strstr(f->value, "...");
}

static size_t common_start(const char *a, const char *b) {
    size_t size = 0;
    while (a[size] && a[size] == b[size]) {
        size++;
    }
    return size;
}

static const flag *find_flag(const command *chosen, const char *name, size_t size) {
    const flag *alike = NULL;
    size_t likeness = strlen("--xx");
    bool known = false;
    for (size_t i = 0; flag_group_at(i); i++) {
        for (const flag *f = flag_group_at(i)->flags; f->name; f++) {
            bool taken = f->commands & chosen->bit;
            if (is_named(f, name, size) && taken) {
                return f;
            }
            known |= is_named(f, name, size);
            if (taken && common_start(f->name, name) > likeness) {
                alike = f;
                likeness = common_start(f->name, name);
            }
        }
    }
    if (alike && !known) {
        fail("unknown flag %.*s; did you mean %s?", (int)size, name, alike->name);
    }
    fail("%s %s %.*s; see 'tileway %s --help'", chosen->name,
         known ? "does not take" : "has no flag", (int)size, name, chosen->name);
}

static void add_flag(arguments *args, const flag *f, const char *value) {
    if (f->value && !(value && *value)) {
        fail("%s needs a value: %s %s", f->name, f->name, f->value);
    }
    if (!f->value && value) {
        fail("%s takes no value", f->name);
    }
    const char *earlier = value && !flag_repeats(f) ? flag_text(args, f->name) : NULL;
    if (earlier && strcmp(earlier, value) != 0) {
        fail("%s is given twice, as '%s' and as '%s'", f->name, earlier, value);
    }
    args->given[args->count++] = (given_flag){f, value ? value : ""};
}

static void add_line(arguments *args, const command *chosen, char *line) {
    line += strspn(line, " \t");
    for (size_t size = strlen(line); size > 0 && strchr(" \t", line[size - 1]); size--) {
        line[size - 1] = 0;
    }
    if (*line && *line != '#') {
        size_t size = strcspn(line, " \t=");
        const char *value = line[size] ? line + size + 1 + strspn(line + size + 1, " \t") : NULL;
        add_flag(args, find_flag(chosen, line, size), value);
    }
}

static void add_flag_file(arguments *args, const command *chosen, const char *path) {
    input file = input_open(path);
    if (memchr(file.bytes, 0, file.size)) {
        fail("%s: the file is not UTF-8 text", file.name);
    }
    args->flag_file = memcpy(allocate(file.size + 1, 1), file.bytes, file.size);
    given_flag *room = allocate(args->count + file.size / strlen("--x\n") + 1, sizeof *room);
    memcpy(room, args->given, args->count * sizeof *room);
    free(args->given);
    args->given = room;
    input_close(&file);
    char *line = args->flag_file + (strncmp(args->flag_file, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    while (*line) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end != 0);
        *end = 0;
        add_line(args, chosen, line);
        line = next;
    }
}

arguments parse_arguments(const command *chosen, int count, char **words) {
    arguments args = {.command = chosen->bit, .given = allocate((size_t)count, sizeof(given_flag))};
    int files = 0;
    bool only_files = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (!only_files && strcmp(word, "--") == 0) {
            only_files = true;
        } else if (!only_files && word[0] == '-' && word[1]) {
            size_t size = strcspn(word, "=");
            const flag *f = find_flag(chosen, word, size);
            const char *value = word[size] ? word + size + 1 : NULL;
            if (f->value && !value && i + 1 < count && strncmp(words[i + 1], "--", 2) != 0) {
                value = words[++i];
            }
            add_flag(&args, f, value);
        } else if (files < chosen->file_count) {
            args.files[files++] = word;
        } else {
            fail("did not expect '%s'; usage: tileway %s %s", word, chosen->name, chosen->usage);
        }
    }
    if (files < chosen->file_count) {
        fail("usage: tileway %s %s", chosen->name, chosen->usage);
    }
    if (flag_text(&args, "--flags")) {
        add_flag_file(&args, chosen, flag_text(&args, "--flags"));
    }
    return args;
}

void release_arguments(arguments *args) {
    free(args->given);
    free(args->flag_file);
}

const char *flag_next(const arguments *args, const char *name, size_t *cursor) {
    while (*cursor < args->count) {
        const given_flag *given = &args->given[(*cursor)++];
        if (strcmp(given->flag->name, name) == 0) {
            return given->value;
        }
    }
    return NULL;
}

const char *flag_text(const arguments *args, const char *name) {
    size_t cursor = 0;
    return flag_next(args, name, &cursor);
}

size_t flag_count(const arguments *args, const char *name) {
    size_t count = 0;
    for (size_t cursor = 0; flag_next(args, name, &cursor);) {
        count++;
    }
    return count;
}

double flag_number(const arguments *args, const char *name, double absent, double least,
                   double most) {
    const char *text = flag_text(args, name);
    double value = absent;
    if (text && !(tw_parse_number(text, strlen(text), &value) && value >= least && value <= most)) {
        if (most < 1e300) {
            fail("%s needs a number from %g to %g, not '%s'", name, least, most, text);
        }
        fail("%s needs a number of at least %g, not '%s'", name, least, text);
    }
    return value;
}

uint64_t flag_whole(const arguments *args, const char *name, uint64_t absent, uint64_t least,
                    uint64_t most) {
    const char *text = flag_text(args, name);
    if (!text) {
        return absent;
    }
    uint64_t value = 0;
    const char *at = text;
    for (; *at >= '0' && *at <= '9' && value <= (UINT64_MAX - (uint64_t)(*at - '0')) / 10; at++) {
        value = value * 10 + (uint64_t)(*at - '0');
    }
    if (*at || value < least || value > most) {
        fail("%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name, least, most,
             text);
    }
    return value;
}

int flag_enum(const arguments *args, const char *name, tw_names names, int absent) {
    const char *text = flag_text(args, name);
    tw_error error;
    if (text) {
        require(tw_parse_name(names, text, &absent, &error), name, &error);
    }
    return absent;
}

int flag_choice(const arguments *args, const char *name) {
    size_t cursor = 0;
    const char *text = flag_next(args, name, &cursor);
    if (!text) {
        return -1;
    }
    const char *choices = args->given[cursor - 1].flag->value;
    const char *at = choices;
    for (int index = 0; *at; index++) {
        size_t size = strcspn(at, "|");
        size_t same = 0;
        while (same < size && tolower((unsigned char)text[same]) == at[same]) {
            same++;
        }
        if (same == size && !text[size]) {
            return index;
        }
        at += size + (at[size] != 0);
    }
    fail("%s needs one of %s, not '%s'", name, choices, text);
}
