/* Every flag but those of files.h. The parser, the help and the manual page all read these. */
#include "files.h"

enum {
    SEARCHES = PATH | BATCH | COMPARE,
    OVERLAID = SEARCHES | FIELD | CHECK,
    DRAWN = PATH | FIELD | CHECK | INFO | GENERATE,
    ALL = MAP_COMMANDS | GENERATE
};

static const flag question_flags[] = {
    {"--from", "X,Y", PATH | COMPARE, "The start: column and row, from 0 at the top left."},
    {"--to", "X,Y...", PATH | COMPARE, "The goal. Repeat it for the cheapest of several."},
    {"--to", "X,Y...", FIELD, "Give each tile's cost to the nearest of these goals."},
    {"--from", "X,Y...", FIELD, "Give each tile's cost from the nearest of these starts."},
    {"--budget", "COST", FIELD, "Leave out tiles that cost more: a movement range."},
    {"--via", "X,Y...", PATH | COMPARE, "Visit these tiles on the way, in order."},
    {"--within", "N", SEARCHES, "End on any tile at most N steps from a goal."},
    {"--closest", NULL, SEARCHES, "If no goal can be reached, go as near as possible."},
    {"--algorithm", "NAME", PATH | BATCH,
     "auto (the default), dp, astar, bidirectional, parallel or jps. All are exact."},
    {"--shape", "NAME", SEARCHES,
     "Which of the cheapest paths to give: straight (the default of path), fewest-turns, or any "
     "(the fastest, and the default elsewhere)."},
    {"--max-work", "N", SEARCHES, "Give up with the status 'limit' after expanding N tiles."},
    {"--prepared", "FILE", SEARCHES, "Use an index made by 'tileway prepare' with the same rules."},
    {"--size", "WxH", GENERATE, "Columns and rows, such as 55x30."},
    {"--seed", "N", GENERATE, "The same seed gives the same map. The default is 1."},
    {0}};

static const flag map_flags[] = {
    {"--grid", "NAME", ALL,
     "square4 (the default, unless the file states a grid), square8, hex-odd-r, hex-even-r, "
     "hex-odd-q or hex-even-q."},
    {"--values", "height|cost", ALL, "What the map's numbers are."},
    {"--blocked", "V[,V...]", MAP_COMMANDS, "The map's numbers that mean blocked."},
    {"--heights", "FILE", MAP_COMMANDS, "Add heights from a second file of the same size."},
    {"--costs", "FILE", MAP_COMMANDS, "Add costs from a second file of the same size."},
    {"--heights-blocked", "V[,V...]", MAP_COMMANDS, "The numbers in --heights that mean blocked."},
    {"--costs-blocked", "V[,V...]", MAP_COMMANDS, "The numbers in --costs that mean blocked."},
    {"--header", "yes|no", MAP_COMMANDS, "Whether a table's first row or column is a header."},
    {"--empty", "V|blocked", MAP_COMMANDS, "What a table's empty cells hold."},
    {"--decimal", "point|comma", MAP_COMMANDS,
     "A table's decimal mark, where it is unclear. The other mark then groups thousands."},
    {0}};

static const flag rule_flags[] = {
    {"--corners", "never|one|always", MAP_COMMANDS,
     "A diagonal needs both (the default), one or none of the tiles beside it open."},
    {"--diagonal", "LENGTH", MAP_COMMANDS, "From 1 to 2. The default is sqrt2."},
    {"--step", "entered|mean", MAP_COMMANDS,
     "A step pays for the tile entered (the default), or the mean of both tiles."},
    {"--climb", "RULE", MAP_COMMANDS,
     "What heights cost: steep (the default: each unit of rise or fall past the first costs 1), "
     "none, linear:UP,DOWN, or seconds of walking by tobler or langmuir."},
    {"--cell-size", "LENGTH", MAP_COMMANDS, "The length of a straight step; metres for walking."},
    {"--max-up", "HEIGHT", MAP_COMMANDS, "Allow no step that rises by more."},
    {"--max-down", "HEIGHT", MAP_COMMANDS, "Allow no step that falls by more."},
    {"--max-slope", "RATIO", MAP_COMMANDS,
     "Allow no step whose rise or fall per length is greater; 1 is 45 degrees."},
    {"--wrap", "x|y|xy", MAP_COMMANDS, "Join the opposite sides of the map."},
    {"--unit-size", "N", MAP_COMMANDS,
     "The unit covers N x N tiles and is named by the top left one. On hexes it covers all tiles "
     "within N - 1 steps."},
    {0}};

static const flag connection_flags[] = {
    {"--wall", "X,Y:X,Y...", MAP_COMMANDS, "A wall between two neighbours."},
    {"--ledge", "X,Y:X,Y...", MAP_COMMANDS, "A side that is crossed only from first to second."},
    {"--edge", "X,Y:X,Y=COST...", MAP_COMMANDS, "An extra cost between two neighbours: a river."},
    {"--link", "X,Y:X,Y=COST...", MAP_COMMANDS, "A step between any two tiles: stairs, a portal."},
    {"--one-way-link", "X,Y:X,Y=COST...", MAP_COMMANDS, "A link from first to second only."},
    {0}};

static const flag unit_flags[] = {
    {"--occupied", "X,Y...", OVERLAID, "A tile that another unit blocks."},
    {"--pass-only", "X,Y...", OVERLAID, "A tile that may be crossed, but not stopped on."},
    {"--stop", "X,Y...", OVERLAID, "A tile that ends the move when entered: a zone of control."},
    {0}};

static const flag output_flags[] = {
    {"--json", NULL, MAP_COMMANDS, "Print the answer as JSON."},
    {"--out", "FILE", ALL,
     "Write the answer in the format of the file's ending. The file is replaced whole or not at "
     "all."},
    {"--running", NULL, PATH | BATCH | CHECK, "Add the cost so far at each tile."},
    {"--waypoints", NULL, PATH | BATCH | CHECK,
     "Add the corners between which the unit can walk in straight lines."},
    {"--count-paths", NULL, PATH, "Count the paths that are as cheap."},
    {"--list-paths", "N", PATH, "List up to N of the paths that are as cheap."},
    {"--explored", NULL, PATH, "Draw the tiles explored from each end."},
    {"--arrows", NULL, FIELD, "Draw each tile's cheapest directions."},
    {"--numbers", NULL, DRAWN, "Draw each tile's cost or height."},
    {"--picture-size", "PIXELS", DRAWN, "The longer side of a PNG or SVG is at most this (1600)."},
    {0}};

static const flag running_flags[] = {
    {"--threads", "N", ALL, "The most threads to use. The default is all cores."},
    {"--stats", NULL, ALL, "End standard error with one line of timings, as JSON."},
    {"--flags", "FILE", ALL, "Read more flags from a file, one a line: a kind of unit, or walls."},
    {0}};

const flag_group *flag_group_at(size_t index) {
    static const flag_group groups[] = {{"The question", question_flags},
                                        {"Output", output_flags},
                                        {"The map", map_flags},
                                        {"Movement rules", rule_flags},
                                        {"Edges and links", connection_flags},
                                        {"Other units", unit_flags},
                                        {"Running", running_flags}};
    const size_t own = sizeof groups / sizeof groups[0];
    if (index < own) {
        return &groups[index];
    }
    return file_flag_groups[index - own].title ? &file_flag_groups[index - own] : NULL;
}
