/* One kind of unit on one map: the base of tileway.Map. */
#include "binding.h"

#include "tileway/io.h"

#include <structmember.h>

static bool to_number(PyObject *value, PyObject *name, double *number) {
    *number = PyFloat_AsDouble(value);
    if (*number == -1 && PyErr_Occurred())
        return REFUSE(PyExc_TypeError, "%U must be a number, not %R", name, value);
    return true;
}

/* The library reads 0 as "not set", which Python says with None. */
static bool to_length(PyObject *value, PyObject *name, double *number) {
    if (!to_number(value, name, number))
        return false;
    return *number != 0 || REFUSE(PyExc_ValueError, "%U cannot be 0", name);
}

static bool to_climb(PyObject *value, tw_rules_options *options) {
    if (!PyUnicode_Check(value))
        return REFUSE(PyExc_TypeError,
                      "climb must be a name such as 'none' or 'linear:2,0.5', not %R", value);
    const char *text = PyUnicode_AsUTF8(value);
    tw_error error;
    tw_status status = text ? tw_parse_climb(text, options, &error) : TW_ERROR_ARGUMENT;
    return check(status, &error);
}

static bool to_terrain_costs(PyObject *value, tw_rules_options *options) {
    PyArrayObject *array = (PyArrayObject *)value;
    if (!PyArray_Check(value) || PyArray_TYPE(array) != NPY_FLOAT64 ||
        !PyArray_ISCARRAY_RO(array) || PyArray_NDIM(array) != 1)
        return REFUSE(PyExc_ValueError, "terrain_costs must have one number for each type");
    options->terrain_costs = data_of(value);
    options->terrain_count = (size_t)PyArray_SIZE(array);
    return true;
}

typedef enum Rule {
    CORNERS,
    STEP,
    DIAGONAL,
    CELL_SIZE,
    CLIMB,
    MAX_UP,
    MAX_DOWN,
    MAX_SLOPE,
    UNIT_SIZE,
    TERRAIN_COSTS,
    RULE_COUNT
} Rule;

/* None leaves a rule at its default. */
static bool set_rule(tw_rules_options *options, PyObject *name, PyObject *value) {
    static const char *const names[RULE_COUNT] = {
        "corners", "step",     "diagonal",  "cell_size", "climb",
        "max_up",  "max_down", "max_slope", "unit_size", "terrain_costs"};
    Rule rule = CORNERS;
    while (rule < RULE_COUNT && !is_named(name, names[rule]))
        rule++;
    if (rule < RULE_COUNT && value == Py_None)
        return true;
    int choice = 0;
    bool valid = false;
    switch (rule) {
    case CORNERS:
        valid = to_name(value, TW_CORNERS_NAMES, "corners", &choice);
        options->corners = (tw_corners)choice;
        return valid;
    case STEP:
        valid = to_name(value, TW_STEP_NAMES, "step", &choice);
        options->step = (tw_step)choice;
        return valid;
    case DIAGONAL:
        return to_length(value, name, &options->diagonal);
    case CELL_SIZE:
        return to_length(value, name, &options->cell_size);
    case CLIMB:
        return to_climb(value, options);
    case MAX_UP:
        return to_number(value, name, &options->max_up);
    case MAX_DOWN:
        return to_number(value, name, &options->max_down);
    case MAX_SLOPE:
        return to_number(value, name, &options->max_slope);
    case UNIT_SIZE:
        return PyArg_Parse(value, "i", &options->unit_size);
    case TERRAIN_COSTS:
        return to_terrain_costs(value, options);
    default:
        return REFUSE(PyExc_TypeError,
                      "%R is not a rule; the rules are corners, diagonal, step, climb, cell_size, "
                      "max_up, max_down, max_slope, unit_size and terrain_costs",
                      name);
    }
}

static PyObject *rules_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *world, *settings, *thread_count, *path_type, *name, *value;
    int threads = 1;
    if (!PyArg_ParseTuple(arguments, "O!O!OO", &world_type, &world, &PyDict_Type, &settings,
                          &thread_count, &path_type) ||
        !to_threads(thread_count, &threads))
        return NULL;
    if (!PyType_Check(path_type) || !PyType_IsSubtype((PyTypeObject *)path_type, &result_type))
        return PyErr_Format(PyExc_TypeError, "%R is not a type of path", path_type);
    tw_rules_options options = tw_default_rules();
    for (Py_ssize_t position = 0; PyDict_Next(settings, &position, &name, &value);)
        if (!set_rule(&options, name, value))
            return NULL;
    Rules *self = (Rules *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    self->world = (World *)Py_NewRef(world);
    self->path_type = Py_NewRef(path_type);
    self->threads = threads;
    /* The interpreter lock is kept, so that no fork finds the map's list of rules half changed. */
    tw_error error;
    tw_status status = tw_rules_create(self->world->map, &options, &self->rules, &error);
    return result_if(check(status, &error), (PyObject *)self);
}

static void rules_dealloc(Rules *self) {
    Py_XDECREF(self->index);
    tw_field_destroy(self->spare_field);
    tw_rules_destroy(self->rules);
    Py_XDECREF(self->world);
    Py_XDECREF(self->path_type);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *rules_warm(Rules *self, PyObject *name) {
    int algorithm = TW_AUTO;
    Call call;
    if (!to_name(name, TW_ALGORITHM_NAMES, "algorithm", &algorithm) ||
        !begin_call(&call, self->world, ACCESS_SHARED, 0))
        return NULL;
    release_interpreter(&call);
    return none_if(
        end_call(&call, tw_rules_warm(self->rules, (tw_algorithm)algorithm, &call.error)));
}

static PyObject *rules_open(Rules *self, PyObject *value) {
    tw_tile tile;
    return to_tile(self->world, value, "tile", &tile)
               ? PyBool_FromLong(tw_rules_open(self->rules, tile))
               : NULL;
}

static PyObject *rules_count_regions(Rules *self, PyObject *Py_UNUSED(unused)) {
    Call call;
    if (!begin_call(&call, self->world, ACCESS_SHARED, 0))
        return NULL;
    release_interpreter(&call);
    size_t count = 0;
    tw_status status = tw_rules_count_regions(self->rules, &count, &call.error);
    return end_call(&call, status) ? PyLong_FromSize_t(count) : NULL;
}

PyDoc_STRVAR(path_doc,
             "path($self, /, start, goal, *, via=None, within=0, closest=False, blocked=None, "
             "pass_only=None, "
             "stops=None, algorithm='auto', shape='any', max_work=None, cost_only=False, "
             "keep_explored=False, "
             "threads=None, force_threads=False, progress=None)\n--\n\n"
             "Find a cheapest path. No path is a status, not an exception.\n\n"
             "Args:\n"
             "    start: A tile, (row, column).\n"
             "    goal: A tile, or several: the path goes to the cheapest.\n"
             "    via: Tiles to visit in order on the way.\n"
             "    within: Any tile this many steps from a goal will do.\n"
             "    closest: If no goal can be reached, go as near as possible.\n"
             "    blocked: Tiles closed for this query only.\n"
             "    pass_only: Tiles that the path may cross but not end on.\n"
             "    stops: Tiles that end the move when entered.\n"
             "    algorithm: 'auto', 'dp', 'astar', 'bidirectional', 'parallel' or 'jps'.\n"
             "    shape: Which equally cheap path: 'any', 'straight' or 'fewest-turns'.\n"
             "    max_work: Give status 'limit' after expanding this many tiles; see Path.resume.\n"
             "    cost_only: List no tiles.\n"
             "    keep_explored: Fill Path.explored.\n"
             "    threads: The most to use, instead of the map's setting.\n"
             "    force_threads: Make 'parallel' use its second thread even on a short search.\n"
             "    progress: Called now and then with the fraction done. Raise to cancel.\n");

static PyMethodDef rules_methods[] = {
    {"path", METHOD(rules_path), METH_FASTCALL | METH_KEYWORDS, path_doc},
    {"_paths", METHOD(rules_paths), METH_VARARGS, NULL},
    {"_cost_matrix", METHOD(rules_cost_matrix), METH_VARARGS, NULL},
    {"_can_reach", METHOD(rules_can_reach), METH_VARARGS, NULL},
    {"_price", METHOD(rules_price), METH_VARARGS, NULL},
    {"_waypoints", METHOD(rules_waypoints), METH_VARARGS, NULL},
    {"_warm", METHOD(rules_warm), METH_O, NULL},
    {"_open", METHOD(rules_open), METH_O, NULL},
    {"_count_regions", METHOD(rules_count_regions), METH_NOARGS, NULL},
    {"_prepare", METHOD(rules_prepare), METH_VARARGS, NULL},
    {"_load_index", METHOD(rules_load_index), METH_O, NULL},
    {"_index_bytes", METHOD(rules_index_bytes), METH_NOARGS, NULL},
    {"_draw", METHOD(rules_draw), METH_VARARGS | METH_KEYWORDS, NULL},
    {0},
};

static PyGetSetDef rules_properties[] = {
    {"is_prepared", (getter)rules_is_prepared, NULL,
     "Whether there is an index, and no edit since.", NULL},
    {0},
};

static PyMemberDef rules_members[] = {
    {"_world", T_OBJECT, offsetof(Rules, world), READONLY, NULL},
    {"threads", T_INT, offsetof(Rules, threads), READONLY,
     "The most threads that a call uses unless told."},
    {0},
};

PyTypeObject rules_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tileway._core.Rules",
    .tp_basicsize = sizeof(Rules),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = rules_new,
    .tp_dealloc = (destructor)rules_dealloc,
    .tp_methods = rules_methods,
    .tp_getset = rules_properties,
    .tp_members = rules_members,
};
