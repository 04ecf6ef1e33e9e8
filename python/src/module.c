#define IMPORTS_NUMPY
#include "binding.h"

static PyObject *core_count(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    return PyLong_FromLong(tw_core_count());
}

static PyMethodDef functions[] = {
    {"core_count", core_count, METH_NOARGS,
     "core_count()\n--\n\nThe cores that this process may run on."},
    {"note_fork", note_fork, METH_NOARGS, NULL},
    {"parse_map", parse_map, METH_VARARGS, NULL},
    {"parse_queries", parse_queries, METH_O, NULL},
    {"generate", generate, METH_VARARGS, NULL},
    {0},
};

static bool add_names(PyObject *module, const char *constant, tw_names names) {
    int count = 0;
    while (tw_name(names, count))
        count++;
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *name = PyUnicode_FromString(tw_name(names, i));
        tuple = result_if(name && PyTuple_SetItem(tuple, i, name) == 0, tuple);
    }
    bool added = PyModule_AddObjectRef(module, constant, tuple) == 0;
    Py_XDECREF(tuple);
    return added;
}

static bool fill_module(PyObject *module) {
    PyTypeObject *types[] = {&world_type, &rules_type, &result_type, &field_type, &search_type};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(types); i++)
        if (PyModule_AddType(module, types[i]) < 0)
            return false;
    return !(PyModule_AddStringMacro(module, TW_VERSION) ||
             PyModule_AddIntMacro(module, TW_LAYER_BLOCKED) ||
             PyModule_AddIntMacro(module, TW_LAYER_COST) ||
             PyModule_AddIntMacro(module, TW_LAYER_HEIGHT) ||
             PyModule_AddIntMacro(module, TW_LAYER_TERRAIN) ||
             PyModule_AddIntMacro(module, TW_ERROR_OFF_MAP) ||
             PyModule_AddIntMacro(module, TW_ERROR_MEMORY) ||
             PyModule_AddIntMacro(module, TW_ERROR_STALE) ||
             PyModule_AddIntMacro(module, TW_ERROR_FORMAT)) &&
           add_names(module, "STATUSES", TW_STATUS_NAMES) &&
           add_names(module, "ALGORITHMS", TW_ALGORITHM_NAMES);
}

PyMODINIT_FUNC PyInit__core(void) { /* NOLINT(bugprone-reserved-identifier) */
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tileway._core", .m_size = -1,
                                     .m_methods = functions};
    import_array();
    PyObject *module = PyModule_Create(&definition);
    return result_if(module && fill_module(module), module);
}
