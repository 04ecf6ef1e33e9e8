/* Builds from Tiled's XML the tree that its JSON would give. Attributes stay text. */
#include "tiled.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 3 * TILED_MAX_NESTING, PIECE_SIZE = 1 << 16 };

typedef enum placing {
    LISTED,  /* appended to an array of its parent */
    KEYED,   /* a member of its parent */
    MERGED,  /* its attributes and children go to its parent */
    TILE_ID, /* one more id in its parent's data */
} placing;

typedef struct rule {
    const char *parents, *element; /* the parents' names, each followed by a space */
    placing placing;
    const char *key;  /* in the parent; NULL for the element's name */
    const char *type; /* what JSON calls such a layer */
    const char *text; /* the key for the element's text */
} rule;

/* The first that fits applies. Elements that fit none are skipped with all that they hold. */
static const rule rules[] = {
    {"data chunk ", "tile", TILE_ID, NULL, NULL, NULL},
    {"map group ", "layer", LISTED, "layers", "tilelayer", NULL},
    {"map group ", "objectgroup", LISTED, "layers", "objectgroup", NULL},
    {"map group ", "imagelayer", LISTED, "layers", "imagelayer", NULL},
    {"map group ", "group", LISTED, "layers", "group", NULL},
    {"map ", "tileset", LISTED, "tilesets", NULL, NULL},
    {"layer ", "data", MERGED, NULL, NULL, "data"},
    {"data ", "chunk", LISTED, "chunks", NULL, "data"},
    {"tileset ", "tile", LISTED, "tiles", NULL, NULL},
    {"tileset ", "tileoffset", KEYED, NULL, NULL, NULL},
    {"tile ", "objectgroup", KEYED, NULL, NULL, NULL},
    {"tile ", "image", KEYED, NULL, NULL, NULL},
    {"objectgroup ", "object", LISTED, "objects", NULL, NULL},
    {"template ", "object", KEYED, NULL, NULL, NULL},
    {"template ", "tileset", KEYED, NULL, NULL, NULL},
    {"properties ", "property", LISTED, "properties", NULL, "value"},
    {NULL, "properties", MERGED, NULL, NULL, NULL},
    {"object ", NULL, KEYED, NULL, NULL, NULL}, /* its shape */
};

typedef struct open_element {
    json_t *node; /* NULL if skipped */
    char name[16];
    const char *text_key;
} open_element;

typedef struct builder {
    XML_Parser parser;
    json_t *root;
    open_element open[MAX_DEPTH];
    size_t depth;
    char *text;
    size_t text_size, text_capacity;
    tw_status status;
    const char *fault;
} builder;

static void stop(builder *b, tw_status status, const char *fault) {
    b->status = status;
    b->fault = fault;
    XML_StopParser(b->parser, XML_FALSE);
}

static void check(builder *b, int jansson_result) {
    if (jansson_result != 0)
        stop(b, TW_ERROR_MEMORY, "out of memory");
}

static void append_text(builder *b, const char *text, size_t size) {
    char *grown = tw_files_reserve(b->text, &b->text_capacity, b->text_size + size + 1, 1);
    if (!grown) {
        stop(b, TW_ERROR_MEMORY, "out of memory");
        return;
    }
    b->text = grown;
    memcpy(b->text + b->text_size, text, size);
    b->text_size += size;
}

static const rule *find_rule(const char *parent, const char *element) {
    for (const rule *r = rules; r < rules + TW_COUNT_OF(rules); r++)
        if ((!r->element || strcmp(r->element, element) == 0) &&
            (!r->parents || tw_files_among(r->parents, parent)))
            return r;
    return NULL;
}

static void append_tile_id(builder *b, const char **attributes) {
    const char *gid = "0";
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], "gid") == 0)
            gid = attributes[1];
    append_text(b, gid, strlen(gid));
    append_text(b, ",", 1);
}

static json_t *place(builder *b, json_t *parent, const rule *r, const char *element) {
    if (r->placing == MERGED)
        return parent;
    json_t *node = json_object();
    if (r->placing == KEYED) {
        check(b, json_object_set_new(parent, element, node));
    } else {
        if (!json_is_array(json_object_get(parent, r->key)))
            check(b, json_object_set_new(parent, r->key, json_array()));
        check(b, json_array_append_new(json_object_get(parent, r->key), node));
    }
    return b->status == TW_OK ? node : NULL;
}

static void start_element(void *context, const char *element, const char **attributes) {
    builder *b = context;
    if (b->status != TW_OK)
        return;
    if (b->depth == MAX_DEPTH) {
        stop(b, TW_ERROR_TOO_LARGE, "elements are nested past the limit of 300");
        return;
    }
    open_element *self = &b->open[b->depth++];
    *self = (open_element){0};
    const char *type = NULL;
    if (b->depth == 1) {
        self->node = b->root;
        type = element;
    } else if (self[-1].node) {
        const rule *r = find_rule(self[-1].name, element);
        if (r && r->placing == TILE_ID) {
            append_tile_id(b, attributes);
        } else if (r) {
            self->node = place(b, self[-1].node, r, element);
            self->text_key = r->text;
            type = r->type;
            b->text_size = 0;
        }
    }
    if (!self->node)
        return;
    snprintf(self->name, sizeof self->name, "%s", element);
    /* A merged element must not replace a member that an open element is being built in. */
    for (; *attributes; attributes += 2)
        if (!json_object_get(self->node, attributes[0]))
            check(b, json_object_set_new(self->node, attributes[0], json_string(attributes[1])));
    if (type)
        check(b, json_object_set_new(self->node, "type", json_string(type)));
}

static void end_element(void *context, const char *element) {
    (void)element;
    builder *b = context;
    if (b->status != TW_OK)
        return;
    const open_element *self = &b->open[--b->depth];
    if (!self->node || !self->text_key)
        return;
    if (!json_object_get(self->node, self->text_key))
        check(b, json_object_set_new(self->node, self->text_key,
                                     json_stringn_nocheck(b->text ? b->text : "", b->text_size)));
    b->text_size = 0;
}

static void take_text(void *context, const char *text, int size) {
    builder *b = context;
    if (b->status == TW_OK && b->open[b->depth - 1].text_key)
        append_text(b, text, (size_t)size);
}

static void start_doctype(void *context, const char *name, const char *system_id,
                          const char *public_id, int has_definitions) {
    (void)name, (void)system_id, (void)public_id;
    if (has_definitions)
        stop(context, TW_ERROR_FORMAT, "a Tiled file defines no XML entities");
}

json_t *tw_tiled_parse_xml(const char *bytes, size_t size, tw_status *status, tw_error *error) {
    builder b = {.parser = XML_ParserCreate(NULL), .root = json_object()};
    if (!b.parser || !b.root) {
        *status = tw_files_no_memory(error);
    } else {
        XML_SetUserData(b.parser, &b);
        XML_SetElementHandler(b.parser, start_element, end_element);
        XML_SetCharacterDataHandler(b.parser, take_text);
        XML_SetStartDoctypeDeclHandler(b.parser, start_doctype);
        bool good = true;
        for (size_t at = 0; good && at <= size; at += PIECE_SIZE) {
            bool last = size - at < PIECE_SIZE;
            good = XML_Parse(b.parser, bytes + at, last ? (int)(size - at) : PIECE_SIZE, last);
        }
        *status = TW_OK;
        if (!good)
            *status = tw_fail(error, b.fault ? b.status : TW_ERROR_FORMAT, "line %lu: %s%s",
                              (unsigned long)XML_GetCurrentLineNumber(b.parser),
                              b.fault ? "" : "bad XML: ",
                              b.fault ? b.fault : XML_ErrorString(XML_GetErrorCode(b.parser)));
    }
    XML_ParserFree(b.parser);
    free(b.text);
    if (*status == TW_OK)
        return b.root;
    json_decref(b.root);
    return NULL;
}
