/* The flags of the formats that need other libraries. */
#include "fail.h"
#include "files.h"
#include "tileway/files.h"

#include <stddef.h>

static const flag tiled_flags[] = {
    {"--wall-layer", "NAME...", MAP_COMMANDS,
     "A tile layer, object layer or group of walls, besides 'collision' and 'collisions'."},
    {"--wall-property", "NAME[=VALUE]...", MAP_COMMANDS,
     "A property that makes a wall when true or equal to VALUE, besides 'collides', 'solid' and "
     "'blocked'; 'class=VALUE' goes by class."},
    {"--wall-shapes", NULL, MAP_COMMANDS, "Tiles that have a collision shape are walls."},
    {"--cost-property", "NAME", MAP_COMMANDS,
     "The property that gives costs (default: 'cost', 'moveCost' or 'move_cost')."},
    {"--height-property", "NAME", MAP_COMMANDS, "The property that gives heights."},
    {"--skip-layer", "NAME...", MAP_COMMANDS, "Read the map without this layer or group."},
    {"--open", NULL, MAP_COMMANDS, "Accept a map in which nothing marks a wall or a cost."},
    {NULL, NULL, 0, NULL}};

static const flag name_flags[] = {
    {"--terrain-costs", "FILE", MAP_COMMANDS,
     "What this unit pays for each name, in lines such as 'Ww* = 3' and '_off* = blocked'."},
    {NULL, NULL, 0, NULL}};

static const flag image_flags[] = {
    {"--threshold", "FRACTION", MAP_COMMANDS,
     "Pixels darker than this fraction of white are walls, in an image of any colours."},
    {"--height-range", "LOW,HIGH", MAP_COMMANDS, "The heights of black and of white."},
    {"--height-scale", "FACTOR", MAP_COMMANDS,
     "The height of one stored unit, such as 0.3048 for feet."},
    {"--cost-range", "LOW,HIGH", MAP_COMMANDS, "The costs of black and of white."},
    {"--cost-scale", "FACTOR", MAP_COMMANDS, "The cost of one stored unit."},
    {NULL, NULL, 0, NULL}};

static const flag raster_flags[] = {
    {"--coords", "tile|map|latlon", PATH | FIELD | COMPARE | CHECK,
     "How places are given: column,row (default), x,y in the raster's own coordinates, or "
     "latitude,longitude in degrees."},
    {"--crs", "CODE", MAP_COMMANDS, "The raster's coordinate system, such as EPSG:32632."},
    {"--units", "metres|feet|degrees", MAP_COMMANDS, "The units of the raster's coordinates."},
    {"--band", "N", MAP_COMMANDS, "The band to read, from 1, if the raster has several."},
    {NULL, NULL, 0, NULL}};

const flag_group file_flag_groups[] = {{"Tiled maps", tiled_flags},
                                       {"Tables of terrain names", name_flags},
                                       {"Images and rasters", image_flags},
                                       {"Georeferenced rasters", raster_flags},
                                       {NULL, NULL}};

static void refuse_unless(const map_job *job, bool applies, const flag *flags, const char *kind) {
    for (; !applies && flags->name; flags++)
        if (flag_text(job->args, flags->name))
            fail("%s: %s applies only to %s", job->map_name, flags->name, kind);
}

void files_check_flags(const map_job *job, unsigned kinds) {
    bool raster = kinds & 1U << TW_FILE_RASTER;
    refuse_unless(job, kinds & 1U << TW_FILE_TILED, tiled_flags, "Tiled maps");
    refuse_unless(job, kinds & 1U << TW_FILE_NAMES, name_flags, "tables of terrain names");
    refuse_unless(job, raster || kinds & 1U << TW_FILE_IMAGE, image_flags, "images and rasters");
    refuse_unless(job, raster, raster_flags, "rasters");
}
