/* The Windows side of system.h. */
#include "system.h"

#ifdef _WIN32

#include "fail.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

bool map_file(FILE *stream, input *file) {
    _setmode(_fileno(stream), _O_BINARY);
    LARGE_INTEGER size;
    if (stream == stdin || !GetFileSizeEx(handle_of(stream), &size)) {
        return false;
    }
    HANDLE mapping = CreateFileMappingA(handle_of(stream), NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping) {
        return false;
    }
    file->bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
    file->size = file->bytes ? (size_t)size.QuadPart : 0;
    CloseHandle(mapping);
    return file->bytes != NULL;
}

void unmap_file(const input *file) {
    UnmapViewOfFile(file->bytes);
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *identity) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    bool known = stream && GetFileType(handle_of(stream)) == FILE_TYPE_DISK &&
                 GetFileInformationByHandle(handle_of(stream), identity);
    if (stream && stream != stdin) {
        fclose(stream);
    }
    return known;
}

bool same_file(const char *input_path, const char *output_path) {
    BY_HANDLE_FILE_INFORMATION in;
    BY_HANDLE_FILE_INFORMATION out;
    return identify(input_path, &in) && identify(output_path, &out) &&
           in.dwVolumeSerialNumber == out.dwVolumeSerialNumber &&
           in.nFileIndexHigh == out.nFileIndexHigh && in.nFileIndexLow == out.nFileIndexLow;
}

/* fail() has no other way to learn what to remove. */
static output unfinished; /* NOLINT */

void output_abandon(void) {
    if (unfinished.stream) {
        fclose(unfinished.stream);
    }
    if (unfinished.temporary) {
        remove(unfinished.temporary);
    }
}

void output_check(const char *path) {
    DWORD attributes = GetFileAttributesA(path);
    if (attributes != INVALID_FILE_ATTRIBUTES &&
        (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY))) {
        fail("%s: cannot write: it is a folder, or read-only", path);
    }
}

output output_open(const char *path) {
    size_t size = strlen(path) + sizeof ".tileway-4294967295";
    output out = {.name = path, .temporary = allocate(size, 1)};
    snprintf(out.temporary, size, "%s.tileway-%lu", path, GetCurrentProcessId());
    out.stream = fopen(out.temporary, "wb");
    if (!out.stream) {
        fail("%s: cannot write: %s", path, strerror(errno));
    }
    unfinished = out;
    return out;
}

void output_commit(output *out) {
    bool written = fflush(out->stream) == 0 && _commit(_fileno(out->stream)) == 0;
    unfinished.stream = NULL;
    if (fclose(out->stream) != 0 || !written) {
        fail("%s: cannot write: %s", out->name, strerror(errno));
    }
    if (!MoveFileExA(out->temporary, out->name, MOVEFILE_REPLACE_EXISTING)) {
        fail("%s: cannot replace the file; is it open in another program?", out->name);
    }
    unfinished.temporary = NULL;
    free(out->temporary);
}

double now_us(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart * 1e6 / (double)per_second.QuadPart;
}

/* A console counts once it has agreed to read escape codes. */
bool is_terminal(FILE *stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

tw_terminal measure_terminal(void) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(stdout), &screen)) {
        return (tw_terminal){0};
    }
    return (tw_terminal){screen.srWindow.Right - screen.srWindow.Left + 1,
                         screen.srWindow.Bottom - screen.srWindow.Top + 1,
                         is_terminal(stdout) && GetConsoleOutputCP() == CP_UTF8};
}

#endif
