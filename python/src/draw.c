#include "binding.h"

#include "tileway/draw.h"

static bool to_explored(const World *world, PyObject *value, const uint8_t **explored) {
    PyArrayObject *array = (PyArrayObject *)value;
    if (value == Py_None)
        return true;
    if (!PyArray_Check(value) || PyArray_TYPE(array) != NPY_UINT8 || !PyArray_ISCARRAY_RO(array) ||
        PyArray_SIZE(array) != (npy_intp)world->width * world->height)
        return REFUSE(PyExc_ValueError, "the explored tiles belong to another map");
    *explored = data_of(value);
    return true;
}

static PyObject *from_pixels(const tw_picture *picture) {
    npy_intp shape[] = {picture->height, picture->width, 3};
    PyObject *array = PyArray_SimpleNew(3, shape, NPY_UINT8);
    if (array)
        memcpy(data_of(array), picture->bytes, picture->size);
    return array;
}

static PyObject *draw(Rules *self, int format, const tw_scene *scene, Field *field,
                      tw_terminal terminal) {
    Call call;
    if (!(field ? begin_field_call(&call, field, ACCESS_SHARED, 0)
                : begin_call(&call, self->world, ACCESS_SHARED, 0)))
        return NULL;
    release_interpreter(&call);
    tw_picture picture;
    tw_status status = format == 'p'   ? tw_draw_pixels(scene, &picture, &call.error)
                       : format == 's' ? tw_draw_svg(scene, &picture, &call.error)
                                       : tw_draw_text(scene, terminal, &picture, &call.error);
    PyObject *result = NULL;
    if (end_call(&call, status))
        result = format == 'p' ? from_pixels(&picture)
                               : PyUnicode_FromString((const char *)picture.bytes);
    tw_picture_release(&picture);
    return result;
}

/* The format is 'p' for pixels, 's' for SVG or 't' for text. */
PyObject *rules_draw(Rules *self, PyObject *arguments, PyObject *keywords) {
    static char *names[] = {"",         "path",  "starts", "goals",   "explored",
                            "field",    "range", "arrows", "numbers", "hill_shading",
                            "max_side", "title", "colour", NULL};
    PyObject *path = NULL, *starts = NULL, *goals = NULL, *explored = Py_None, *keep = NULL;
    Field *field = NULL;
    int format = 0, range = 0, arrows = 0, numbers = 0, hill_shading = 0, colour = 0;
    tw_scene scene = {.map = self->world->map, .rules = self->rules};
    bool valid = PyArg_ParseTupleAndKeywords(
                     arguments, keywords, "C|$OOOOO!ppppizp:draw", names, &format, &path, &starts,
                     &goals, &explored, &field_type, &field, &range, &arrows, &numbers,
                     &hill_shading, &scene.max_side, &scene.title, &colour) &&
                 to_tiles(self->world, path, "path", &keep, &scene.path) &&
                 to_tiles(self->world, starts, "starts", &keep, &scene.starts) &&
                 to_tiles(self->world, goals, "goals", &keep, &scene.goals) &&
                 to_explored(self->world, explored, &scene.explored);
    if (valid && field && field->owner != self)
        valid = REFUSE(PyExc_ValueError, "the field belongs to another map");
    scene.field = field ? field->field : NULL;
    scene.range = range;
    scene.arrows = arrows;
    scene.numbers = numbers;
    scene.hill_shading = hill_shading;
    PyObject *result =
        valid ? draw(self, format, &scene, field, (tw_terminal){.colour = colour}) : NULL;
    Py_XDECREF(keep);
    return result;
}
