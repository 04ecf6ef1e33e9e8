/* Edits. They wait for running searches and keep the interpreter lock. */
#include "binding.h"

typedef struct Edit {
    tw_layer layer;
    tw_tiles tiles;
    const double *values;
    bool one_value;
} Edit;

/* Tries the values on a map of one tile, so that a bad one leaves the real map as it was. Returns
 * the position of the first that is refused, or 0. */
static size_t find_bad_value(const Edit *edit) {
    tw_map *trial = NULL;
    size_t position = 0;
    if (edit->one_value ||
        tw_map_create(&(tw_map_options){.width = 1, .height = 1}, &trial, NULL) < 0)
        return 0;
    while (position < edit->tiles.count &&
           tw_map_set(trial, edit->layer, (tw_tile){0, 0}, edit->values[position], NULL) !=
               TW_ERROR_ARGUMENT)
        position++;
    tw_map_destroy(trial);
    return position < edit->tiles.count ? position : 0;
}

static bool apply_edit(World *world, const Edit *edit) {
    Call call;
    if (!begin_call(&call, world, ACCESS_ALONE, 0))
        return false;
    tw_status status = TW_OK;
    for (size_t i = find_bad_value(edit); status == TW_OK && i < edit->tiles.count; i++)
        status = tw_map_set(world->map, edit->layer, edit->tiles.tiles[i],
                            edit->values[edit->one_value ? 0 : i], &call.error);
    return end_call(&call, status);
}

PyObject *world_edit(World *self, PyObject *arguments) {
    int layer = 0;
    PyObject *tiles, *value, *keep = NULL, *values = NULL;
    Edit edit = {0};
    if (PyArg_ParseTuple(arguments, "iOO", &layer, &tiles, &value) &&
        to_tiles(self, tiles, "tiles", &keep, &edit.tiles))
        /* NumPy would read None as NaN, which is a wall. */
        values = value == Py_None
                     ? PyErr_Format(PyExc_TypeError, "the new value must be a number, not None")
                     : PyArray_FROMANY(value, NPY_FLOAT64, 0, 1, NPY_ARRAY_IN_ARRAY);
    bool valid = values != NULL;
    if (valid) {
        size_t count = (size_t)PyArray_SIZE((PyArrayObject *)values);
        edit = (Edit){(tw_layer)layer, edit.tiles, data_of(values), count == 1};
        if (count != 1 && count != edit.tiles.count)
            valid = REFUSE(PyExc_ValueError, "%zu values were given for %zu tiles", count,
                           edit.tiles.count);
    }
    valid = valid && apply_edit(self, &edit);
    Py_XDECREF(values);
    Py_XDECREF(keep);
    return none_if(valid);
}

PyObject *world_connect(World *self, PyObject *arguments) {
    int link = 0;
    int both_ways = 0;
    PyObject *from, *to;
    tw_connection connection;
    Call call;
    if (!PyArg_ParseTuple(arguments, "pOOdp", &link, &from, &to, &connection.cost, &both_ways) ||
        !to_tile(self, from, "a", &connection.from) || !to_tile(self, to, "b", &connection.to) ||
        !begin_call(&call, self, ACCESS_ALONE, 0))
        return NULL;
    tw_status status =
        (link ? tw_map_set_link : tw_map_set_edge)(self->map, connection, both_ways, &call.error);
    return none_if(end_call(&call, status));
}
