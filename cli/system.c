/* The parts of system.h that are the same on every platform. */
#include "system.h"

#include "fail.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_READ = 1 << 16, PIPE_COLUMNS = 160, SCROLLED_LINES = 80 };

static void read_stream(FILE *stream, input *file) {
    char *bytes = NULL;
    for (size_t capacity = FIRST_READ;; capacity *= 2) {
        char *larger = realloc(bytes, capacity);
        if (!larger) {
            fail("%s: out of memory after %zu bytes", file->name, file->size);
        }
        bytes = larger;
        file->size += fread(bytes + file->size, 1, capacity - file->size, stream);
        /* No file that we read starts with zeros, and a device may give them for ever. */
        if (file->size < capacity || (!bytes[0] && !bytes[1])) {
            break;
        }
    }
    if (ferror(stream)) {
        fail("%s: cannot read: %s", file->name, strerror(errno));
    }
    file->bytes = bytes;
}

input input_open(const char *path) {
    bool standard = strcmp(path, "-") == 0;
    input file = {.path = standard ? NULL : path, .name = standard ? "standard input" : path};
    FILE *stream = standard ? stdin : fopen(path, "rb");
    if (!stream) {
        fail("%s: cannot read: %s", path, strerror(errno));
    }
    file.mapped = map_file(stream, &file);
    if (!file.mapped) {
        read_stream(stream, &file);
    }
    if (!standard) {
        fclose(stream);
    }
    return file;
}

void input_close(input *file) {
    if (file->mapped) {
        unmap_file(file);
    } else {
        free((void *)file->bytes);
    }
    file->bytes = NULL;
}

tw_terminal describe_terminal(void) {
    tw_terminal terminal = measure_terminal();
    const char *columns = getenv("COLUMNS");
    const char *no_colour = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    long stated = columns ? strtol(columns, NULL, 10) : 0;
    if (stated > 0 && stated <= INT32_MAX) {
        terminal.columns = (int32_t)stated;
    } else if (terminal.columns == 0) {
        terminal.columns = PIPE_COLUMNS;
    }
    /* A drawing that wraps is ruined, but one that scrolls a little is not. */
    terminal.lines = terminal.lines > SCROLLED_LINES ? terminal.lines : SCROLLED_LINES;
    terminal.colour &= !(no_colour && *no_colour) && !(kind && strcmp(kind, "dumb") == 0);
    return terminal;
}
