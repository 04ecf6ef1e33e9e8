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
}
