/* A memo that the user keeps. */
#ifndef TW_FIELD_FIELD_H
#define TW_FIELD_FIELD_H

#include "field/memo.h"

struct tw_field {
    tw_walk outward;
    tw_labels labels;
    tw_marks marks;
    tw_cells sources;      /* as given, since an edit may open a blocked one */
    tw_cells open_sources; /* as of the last fill or repair */
    double budget;
    bool filled;
    bool overflowed;      /* the sums are real only because whole ones grew too large */
    uint64_t version;     /* the map's, when the labels were last right */
    double scale, factor; /* the pricing's, then */
};

/* Fills it again from its own sources. */
tw_status tw_field_refill(tw_field *field, tw_searcher *searcher);
tw_status tw_field_find_open_sources(tw_field *field);
/* Ends a fill or a repair whose outcome is `status`, and gives the status for the user. */
tw_status tw_field_conclude(tw_field *field, tw_status status, tw_error *error);
/* TW_OK, or which end is blocked because no source is open. */
tw_status tw_field_status(const tw_field *field);

#endif
