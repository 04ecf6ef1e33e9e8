/* Text maps, Moving AI maps and tables of numbers. */
#include "documents.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rng r = steering(data, size);
    for (int i = 0; i < 2; i++) {
        tw_read_options options = random_read_options(&r);
        tw_document document;
        if (accepted(tw_parse_map((const char *)data, size, &options, &document, &last_error)))
            use_document(&document);
    }
    return 0;
}
