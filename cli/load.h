#ifndef TILEWAY_CLI_LOAD_H
#define TILEWAY_CLI_LOAD_H

#include "job.h"

/* Reads the map and its layers into job->document. */
void load_document(map_job *job);

#endif
