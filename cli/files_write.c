/* The answers that tileway::files measures and writes. */
#include "fail.h"
#include "files.h"
#include "tileway/files.h"

#include <math.h>
#include <string.h>

static tw_route route_of(const map_job *job, const tw_path *path, const double *running) {
    return (tw_route){&job->document, job->map, &job->rule_options, {path->tiles, path->count},
                      path->cost,     running};
}

size_t files_route_facts(const map_job *job, const tw_path *path, fact *facts) {
    if (!job->document.georeference.present && job->rule_options.cell_size == 0)
        return 0;
    tw_route route = route_of(job, path, NULL);
    tw_route_totals totals = tw_measure_route(&route);
    bool timed = !isnan(totals.seconds);
    bool metres = timed || job->document.georeference.wkt || flag_text(job->args, "--units");
    const char *unit = metres ? "m" : "";
    size_t count = 0;
    facts[count++] = (fact){"length", "Length", unit, totals.length};
    if (tw_map_describe(job->map).has_heights) {
        facts[count++] = (fact){"ascent", "Ascent", unit, totals.ascent};
        facts[count++] = (fact){"descent", "Descent", unit, totals.descent};
    }
    if (timed)
        facts[count++] = (fact){"time", "Time", "s", totals.seconds};
    return count;
}

bool files_can_write(const map_job *job, const char *ending) {
    if (job->args->command == FIELD)
        return strcmp(ending, ".tif") == 0 || strcmp(ending, ".tiff") == 0;
    const tw_georeference *place = &job->document.georeference;
    bool angles = strcmp(ending, ".geojson") == 0 || strcmp(ending, ".gpx") == 0;
    if (angles && !place->wkt)
        fail("%s: %s holds latitude and longitude, %s", job->map_name, ending,
             place->present ? "but the raster states no coordinate system; add --crs EPSG:N"
                            : "so it needs a georeferenced raster");
    return angles || (strcmp(ending, ".csv") == 0 && place->present);
}

void files_write_route(const map_job *job, const char *ending, const tw_path *path,
                       const double *running, const output *out) {
    tw_route route = route_of(job, path, running);
    tw_route_format format = strcmp(ending, ".csv") == 0   ? TW_ROUTE_CSV
                             : strcmp(ending, ".gpx") == 0 ? TW_ROUTE_GPX
                                                           : TW_ROUTE_GEOJSON;
    tw_error error;
    require(tw_write_route(&route, format, out->stream, &error), out->name, &error);
}

void files_write_field(map_job *job, const tw_field *field, const output *out) {
    tw_error error;
    require(tw_write_geotiff(&job->document, field, out->temporary, &error), out->name, &error);
}

void files_write_png(const tw_picture *picture, const output *out) {
    tw_error error;
    require(tw_write_png(picture, out->stream, &error), out->name, &error);
}
