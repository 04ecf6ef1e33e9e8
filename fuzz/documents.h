/* What the fuzzers of map readers share. */
#ifndef FUZZ_DOCUMENTS_H
#define FUZZ_DOCUMENTS_H

#include "fuzzer.h"

#include <tileway/files.h>

/* Draws steered by the last bytes of the input, which a seed file can spare as empty lines. */
rng steering(const uint8_t *data, size_t size);
/* Their allocator refuses large blocks, since a short file may rightly describe a huge map. */
tw_read_options random_read_options(rng *r);
/* What a reader accepts must make a map that can be searched. Releases the document. */
void use_document(tw_document *document);
/* Reads the file, unless it is a raster, which is GDAL's to parse, and uses the document. */
void read_and_use(const uint8_t *data, size_t size, const tw_file_options *options);

#endif
