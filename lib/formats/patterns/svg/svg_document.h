/* An SVG file as a tree of elements, with only the attributes and text that the reader uses. */
#ifndef SELVAGE_PATTERNS_SVG_DOCUMENT_H
#define SELVAGE_PATTERNS_SVG_DOCUMENT_H

#include "formats/patterns/drawing.h"

/* Of elements in the file, and of those that `use` draws. */
#define SVG_MAX_DEPTH 128

typedef enum svg_kind {
    SVG_OTHER, /* draws nothing, and nor do its children: defs, clipPath, marker and so on */
    SVG_VIEWPORT,
    SVG_GROUP,
    SVG_SWITCH,
    SVG_SYMBOL,
    SVG_USE,
    SVG_STYLE,
    SVG_TITLE,
    SVG_TEXT,
    SVG_PATH, /* this kind and the later ones are shapes */
    SVG_RECT,
    SVG_CIRCLE,
    SVG_ELLIPSE,
    SVG_LINE,
    SVG_POLYLINE,
    SVG_POLYGON,
} svg_kind;

/* Elements are in the file's order, so an element's descendants follow it. */
typedef struct svg_element {
    svg_kind kind;
    int64_t line;
    size_t end; /* the index after its last descendant */
    size_t first_attribute, attribute_count;
    size_t text;      /* offset in the document's strings, or 0 */
    size_t text_size; /* of its attributes and text together */
} svg_element;

typedef struct svg_document {
    sv_array elements;   /* of svg_element; the first is the root */
    sv_array attributes; /* private */
    sv_array strings;    /* private */
    sv_array ids;        /* private */
} svg_document;

/* `document` starts zeroed. The caller frees it, also after a failure. */
sv_status sv_svg_parse(const sv_drawing_request *request, svg_document *document, sv_error *error);
void sv_svg_document_free(svg_document *document);

static inline const svg_element *svg_element_at(const svg_document *document, size_t index) {
    return (const svg_element *)document->elements.items + index;
}

static inline size_t svg_index_of(const svg_document *document, const svg_element *element) {
    return (size_t)(element - svg_element_at(document, 0));
}

/* Empty when absent. "href" and "label" stand for those names with any prefix. */
const char *sv_svg_attribute(const svg_document *document, const svg_element *element,
                             const char *name);

/* What a style, title or text element holds. */
const char *sv_svg_text(const svg_document *document, const svg_element *element);

/* The first element with this id, or NULL. */
const svg_element *sv_svg_find(const svg_document *document, const char *id);

/* Fills the error for a fault in `line`, and returns SV_INVALID_PATTERN. */
sv_status sv_svg_fail(sv_error *error, int64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
