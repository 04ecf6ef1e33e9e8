/* The text formats and the generator. */
#include "binding.h"

#include "tileway/io.h"

static PyObject *copy_layer(const tw_map_options *map, tw_array layer) {
    if (!layer.data)
        Py_RETURN_NONE;
    PyObject *array = new_matrix((size_t)map->height, (size_t)map->width, numpy_type(layer.type));
    if (array)
        memcpy(data_of(array), layer.data, (size_t)PyArray_NBYTES((PyArrayObject *)array));
    return array;
}

/* Gives tileway.Map's keywords for the document, and releases it. */
static PyObject *from_document(tw_status status, tw_document *document, const tw_error *error) {
    if (status < 0)
        return raise_status(status, error);
    if (document->question[0]) {
        tw_error question;
        PyOS_snprintf(question.message, sizeof question.message, "%s", document->question);
        tw_document_release(document);
        return raise_status(TW_ERROR_FORMAT, &question);
    }
    const tw_map_options *map = &document->map;
    PyObject *result = Py_BuildValue(
        "{s(ii)sssNsNsN}", "shape", map->height, map->width, "grid",
        tw_name(TW_GRID_NAMES, (int)map->grid), "costs", copy_layer(map, map->costs), "heights",
        copy_layer(map, map->heights), "blocked", copy_layer(map, map->blocked));
    tw_document_release(document);
    return result;
}

/* For tw_values and tw_decimal: None is 0, and the names follow. */
static bool to_choice(PyObject *name, const char *what, const char *first, const char *second,
                      int *choice) {
    bool text = PyUnicode_Check(name);
    *choice = text && is_named(name, first) ? 1 : text && is_named(name, second) ? 2 : 0;
    return *choice || name == Py_None ||
           REFUSE(PyExc_ValueError, "%s must be '%s' or '%s', not %R", what, first, second, name);
}

static bool to_values(PyObject *name, tw_values *values) {
    int choice = 0;
    bool valid = to_choice(name, "values", "height", "cost", &choice);
    *values = (tw_values)choice;
    return valid;
}

PyObject *parse_map(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *text = NULL;
    Py_ssize_t size = 0;
    PyObject *values, *walls, *header, *decimal_name, *empty, *grid_name;
    int grid = TW_SQUARE4;
    int decimal = TW_DECIMAL_UNSTATED;
    tw_read_options options = {0};
    if (!PyArg_ParseTuple(arguments, "s#OOOOOO", &text, &size, &values, &walls, &header,
                          &decimal_name, &empty, &grid_name) ||
        !to_values(values, &options.values) ||
        !to_choice(decimal_name, "decimal", "point", "comma", &decimal) ||
        (empty != Py_None && !PyArg_Parse(empty, "d", &options.empty)) ||
        (grid_name != Py_None && !to_name(grid_name, TW_GRID_NAMES, "grid", &grid)))
        return NULL;
    if (header != Py_None && !PyBool_Check(header))
        return PyErr_Format(PyExc_TypeError, "header must be True, False or None, not %R", header);
    PyObject *blocked = PyArray_FROMANY(walls, NPY_FLOAT64, 0, 1, NPY_ARRAY_IN_ARRAY);
    if (!blocked)
        return NULL;
    options.blocked = data_of(blocked);
    options.blocked_count = (size_t)PyArray_SIZE((PyArrayObject *)blocked);
    options.header = header == Py_None   ? TW_HEADER_UNSTATED
                     : header == Py_True ? TW_HEADER_YES
                                         : TW_HEADER_NO;
    options.decimal = (tw_decimal)decimal;
    options.has_empty = empty != Py_None;
    options.has_grid = grid_name != Py_None;
    options.grid = (tw_grid)grid;
    tw_document document;
    tw_error error;
    PyThreadState *state = PyEval_SaveThread();
    tw_status status = tw_parse_map(text, (size_t)size, &options, &document, &error);
    PyEval_RestoreThread(state);
    Py_DECREF(blocked);
    return from_document(status, &document, &error);
}

PyObject *generate(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int maze = 0;
    int grid = TW_SQUARE4;
    unsigned long long seed = 0;
    PyObject *grid_name, *values;
    tw_generate_options options = {0};
    if (!PyArg_ParseTuple(arguments, "p(ii)OKO", &maze, &options.height, &options.width, &grid_name,
                          &seed, &values) ||
        !to_name(grid_name, TW_GRID_NAMES, "grid", &grid) || !to_values(values, &options.values))
        return NULL;
    options.landscape = maze ? TW_MAZE : TW_TERRAIN;
    options.grid = (tw_grid)grid;
    options.seed = seed;
    tw_document document;
    tw_error error;
    PyThreadState *state = PyEval_SaveThread();
    tw_status status = tw_generate(&options, &document, &error);
    PyEval_RestoreThread(state);
    return from_document(status, &document, &error);
}

/* Gives a row for each query: the start's row and column, the goal's, and the length. */
PyObject *parse_queries(PyObject *Py_UNUSED(module), PyObject *bytes) {
    char *text = NULL;
    Py_ssize_t size = 0;
    if (PyBytes_AsStringAndSize(bytes, &text, &size) < 0)
        return NULL;
    tw_query_list list;
    tw_error error;
    tw_status status = tw_parse_queries(text, (size_t)size, NULL, &list, &error);
    if (status < 0)
        return raise_status(status, &error);
    PyObject *table = new_matrix(list.count, 5, NPY_FLOAT64);
    for (size_t i = 0; table && i < list.count; i++) {
        tw_listed_query query = list.queries[i];
        double row[] = {query.start.y, query.start.x, query.goal.y, query.goal.x, query.length};
        memcpy((double *)data_of(table) + 5 * i, row, sizeof row);
    }
    tw_query_list_release(&list);
    return table;
}

PyObject *world_format(World *self, PyObject *name) {
    tw_values values = TW_VALUES_UNSTATED;
    size_t size = ((size_t)self->width + 1) * (size_t)self->height;
    PyObject *text =
        to_values(name, &values) ? PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size) : NULL;
    tw_error error;
    tw_status status =
        text ? tw_format_text_map(self->map, values, PyBytes_AS_STRING(text), size, &error) : TW_OK;
    return result_if(check(status, &error), text);
}
