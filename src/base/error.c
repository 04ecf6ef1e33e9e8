#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void tw_set_message(tw_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    /* A message may quote its input, and must stay one harmless line. */
    for (char *letter = error->message; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == 0x7F)
            *letter = '?';
}
