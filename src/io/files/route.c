/* Measures a route, and writes it as GeoJSON, GPX or CSV. */
#include "raster.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* ---- Measuring ---- */

static double height_at(const tw_route *route, size_t i) {
    double height = 0;
    tw_map_read(route->map, TW_LAYER_HEIGHT, route->tiles.tiles[i], 1, &height, NULL);
    return height;
}

/* Of the step that ends on tile i. */
static double step_length(const tw_route *route, const tw_map_info *map, size_t i) {
    tw_tile from = route->tiles.tiles[i - 1], to = route->tiles.tiles[i];
    if (map->cell_widths) {
        double width = (map->cell_widths[from.y] + map->cell_widths[to.y]) / 2;
        double height = (map->cell_heights[from.y] + map->cell_heights[to.y]) / 2;
        return hypot(from.x != to.x ? width : 0, from.y != to.y ? height : 0);
    }
    double diagonal = route->rules->diagonal ? route->rules->diagonal : sqrt(2);
    bool is_diagonal = map->grid == TW_SQUARE8 && from.x != to.x && from.y != to.y;
    return (is_diagonal ? diagonal : 1) * (route->rules->cell_size ? route->rules->cell_size : 1);
}

tw_route_totals tw_measure_route(const tw_route *route) {
    tw_map_info map = tw_map_describe(route->map);
    tw_route_totals totals = {.seconds = NAN};
    for (size_t i = 1; i < route->tiles.count; i++) {
        double rise = height_at(route, i) - height_at(route, i - 1);
        totals.length += step_length(route, &map, i);
        totals.ascent += fmax(rise, 0);
        totals.descent += fmax(-rise, 0);
    }
    if (route->rules->climb == TW_CLIMB_TOBLER || route->rules->climb == TW_CLIMB_LANGMUIR)
        totals.seconds = route->cost;
    return totals;
}

/* ---- Writing ---- */

typedef struct writer {
    const tw_route *route;
    FILE *stream;
    tw_map_info map;
    double *longitudes, *latitudes; /* NULL without a coordinate system */
} writer;

enum { SIGNIFICANT = -1, DEGREE_DECIMALS = 8, METRE_DECIMALS = 3 }; /* both about a millimetre */

/* Writes `before` and a number, with a decimal point whatever the locale. GPX forbids exponents. */
static void put(const writer *w, const char *before, double value, int decimals) {
    char text[128];
    if (decimals == SIGNIFICANT)
        snprintf(text, sizeof text, "%.12g", value);
    else
        snprintf(text, sizeof text, "%.*f", decimals, value);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    fprintf(w->stream, "%s%s", before, text);
}

static void write_geojson(const writer *w) {
    const tw_route *route = w->route;
    size_t count = route->tiles.count;
    fputs("{\"type\":\"FeatureCollection\",\"features\":[", w->stream);
    if (count > 0) {
        tw_route_totals totals = tw_measure_route(route);
        put(w, "{\"type\":\"Feature\",\"properties\":{\"cost\":", route->cost, SIGNIFICANT);
        put(w, ",\"length\":", totals.length, SIGNIFICANT);
        if (w->map.has_heights) {
            put(w, ",\"ascent\":", totals.ascent, SIGNIFICANT);
            put(w, ",\"descent\":", totals.descent, SIGNIFICANT);
        }
        if (!isnan(totals.seconds))
            put(w, ",\"time\":", totals.seconds, SIGNIFICANT);
        fputs("},\"geometry\":{\"type\":\"LineString\",\"coordinates\":[", w->stream);
        /* A line needs two positions. */
        for (size_t k = 0; k < count || k < 2; k++) {
            size_t i = k < count ? k : 0;
            put(w, k ? ",\n[" : "\n[", w->longitudes[i], DEGREE_DECIMALS);
            put(w, ",", w->latitudes[i], DEGREE_DECIMALS);
            if (w->map.has_heights)
                put(w, ",", height_at(route, i), METRE_DECIMALS);
            fputs("]", w->stream);
        }
        fputs("]}}", w->stream);
    }
    fputs("]}\n", w->stream);
}

static void write_gpx(const writer *w) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<gpx version=\"1.1\" creator=\"Tileway " TW_VERSION "\" "
          "xmlns=\"http://www.topografix.com/GPX/1/1\">\n<trk><name>Route</name><trkseg>\n",
          w->stream);
    for (size_t i = 0; i < w->route->tiles.count; i++) {
        put(w, "<trkpt lat=\"", w->latitudes[i], DEGREE_DECIMALS);
        put(w, "\" lon=\"", w->longitudes[i], DEGREE_DECIMALS);
        if (w->map.has_heights)
            put(w, "\"><ele>", height_at(w->route, i), METRE_DECIMALS);
        fputs(w->map.has_heights ? "</ele></trkpt>\n" : "\"/>\n", w->stream);
    }
    fputs("</trkseg></trk>\n</gpx>\n", w->stream);
}

static void centre_of(const tw_route *route, size_t i, double *x, double *y) {
    tw_tile tile = route->tiles.tiles[i];
    tw_raster_place(&route->document->georeference, tile.x + 0.5, tile.y + 0.5, x, y);
}

static void write_csv(const writer *w) {
    const tw_route *route = w->route;
    fprintf(w->stream, "x,y,cost,distance,map_x,map_y%s%s\n",
            w->latitudes ? ",latitude,longitude" : "", w->map.has_heights ? ",height" : "");
    double distance = 0, x, y;
    for (size_t i = 0; i < route->tiles.count; i++) {
        distance += i ? step_length(route, &w->map, i) : 0;
        centre_of(route, i, &x, &y);
        put(w, "", route->tiles.tiles[i].x, SIGNIFICANT);
        put(w, ",", route->tiles.tiles[i].y, SIGNIFICANT);
        put(w, ",", route->running[i], SIGNIFICANT);
        put(w, ",", distance, SIGNIFICANT);
        put(w, ",", x, SIGNIFICANT);
        put(w, ",", y, SIGNIFICANT);
        if (w->latitudes) {
            put(w, ",", w->latitudes[i], DEGREE_DECIMALS);
            put(w, ",", w->longitudes[i], DEGREE_DECIMALS);
        }
        if (w->map.has_heights)
            put(w, ",", height_at(route, i), METRE_DECIMALS);
        fputs("\n", w->stream);
    }
}

static tw_status find_angles(writer *w, tw_error *error) {
    size_t count = w->route->tiles.count;
    w->longitudes = calloc(2 * count + 1, sizeof(double));
    if (!w->longitudes)
        return tw_files_no_memory(error);
    w->latitudes = w->longitudes + count;
    for (size_t i = 0; i < count; i++)
        centre_of(w->route, i, &w->longitudes[i], &w->latitudes[i]);
    tw_status status = tw_raster_convert(w->route->document->georeference.wkt, TW_WGS84, count,
                                         w->longitudes, w->latitudes, error);
    for (size_t i = 0; i < count; i++)
        w->longitudes[i] -= 360 * floor((w->longitudes[i] + 180) / 360);
    return status;
}

tw_status tw_write_route(const tw_route *route, tw_route_format format, FILE *stream,
                         tw_error *error) {
    writer w = {.route = route, .stream = stream, .map = tw_map_describe(route->map)};
    tw_status status = tw_raster_require(
        route->document, format == TW_ROUTE_CSV ? TW_MAP_COORDINATES : TW_LATITUDE_LONGITUDE,
        error);
    if (status == TW_OK && (format != TW_ROUTE_CSV || route->document->georeference.wkt))
        status = find_angles(&w, error);
    if (status == TW_OK) {
        (format == TW_ROUTE_CSV   ? write_csv
         : format == TW_ROUTE_GPX ? write_gpx
                                  : write_geojson)(&w);
        if (ferror(stream))
            status = tw_fail(error, TW_ERROR_FILE, "%s", strerror(errno));
    }
    free(w.longitudes);
    return status;
}
