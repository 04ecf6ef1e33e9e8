/* Reads the keywords of a query. */
#include "binding.h"

void start_request(Request *request, const Rules *rules) {
    /* The reference keeps the index alive if another thread replaces it during the search. */
    *request = (Request){.threads = rules->threads, .index = Py_XNewRef(rules->index)};
    request->query.prepared = index_in(request->index);
}

void release_request(Request *request) {
    Py_CLEAR(request->keep);
    Py_CLEAR(request->index);
}

bool to_max_work(PyObject *value, uint64_t *max_work) {
    Py_ssize_t count = value == Py_None ? 0 : PyNumber_AsSsize_t(value, NULL);
    if (value != Py_None && count < 1 && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "max_work must be at least 1, or None, not %R", value);
    *max_work = (uint64_t)count;
    return !PyErr_Occurred();
}

bool to_progress(PyObject *value, PyObject **progress) {
    *progress = value == Py_None ? NULL : value;
    return value == Py_None || PyCallable_Check(value) ||
           REFUSE(PyExc_TypeError, "progress must be callable, not %R", value);
}

static bool to_flag(PyObject *value, bool *flag) {
    int truth = PyObject_IsTrue(value);
    *flag = truth > 0;
    return truth >= 0;
}

bool set_option(Request *request, const World *world, PyObject *name, PyObject *value) {
    tw_query *query = &request->query;
    int choice = 0;
    if (is_named(name, "algorithm")) {
        bool valid = to_name(value, TW_ALGORITHM_NAMES, "algorithm", &choice);
        query->algorithm = (tw_algorithm)choice;
        return valid;
    }
    if (is_named(name, "shape")) {
        bool valid = to_name(value, TW_SHAPE_NAMES, "shape", &choice);
        query->shape = (tw_shape)choice;
        return valid;
    }
    if (is_named(name, "cost_only"))
        return to_flag(value, &query->cost_only);
    if (is_named(name, "closest"))
        return to_flag(value, &query->closest);
    if (is_named(name, "blocked"))
        return to_tiles(world, value, "blocked", &request->keep, &query->overlay.blocked);
    if (is_named(name, "pass_only"))
        return to_tiles(world, value, "pass_only", &request->keep, &query->overlay.pass_only);
    if (is_named(name, "stops"))
        return to_tiles(world, value, "stops", &request->keep, &query->overlay.stops);
    if (is_named(name, "via"))
        return to_tiles(world, value, "via", &request->keep, &query->via);
    if (is_named(name, "within"))
        return PyArg_Parse(value, "i", &query->within);
    if (is_named(name, "max_work"))
        return to_max_work(value, &query->max_work);
    if (is_named(name, "keep_explored"))
        return to_flag(value, &query->keep_explored);
    if (is_named(name, "threads"))
        return to_threads(value, &request->threads);
    if (is_named(name, "force_threads"))
        return to_flag(value, &query->force_threads);
    if (is_named(name, "progress"))
        return to_progress(value, &request->progress);
    return REFUSE(PyExc_TypeError,
                  "%R is not an option of a query (rules go to Map or Map.with_rules)", name);
}

bool set_options(Request *request, const World *world, PyObject *dictionary) {
    PyObject *name, *value;
    for (Py_ssize_t position = 0; PyDict_Next(dictionary, &position, &name, &value);)
        if (!set_option(request, world, name, value))
            return false;
    return true;
}
