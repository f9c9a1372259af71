/* Namespaces are not resolved: an element is SVG's if it has the root's prefix. This also reads the
 * many files that use xlink: or inkscape: without declaring it. */
#include "formats/patterns/svg/svg_document.h"

#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "formats/text/source.h"
#include "geometry/base/job.h"

/* Before 2.6, expat.h declares its limits on entities only with this. */
#define XML_DTD 1
#include <expat.h>
#include <inttypes.h>

enum {
    MAX_FILE_SIZE = 1 << 30,
    DETECTED_SIZE = 1 << 16,
    /* Expat recurses into nested entities, and visits every declared default at each element. */
    MAX_COSTLY_DECLARATIONS = 64,
    MAX_ENTITY_GROWTH = 8,
};

typedef struct attribute {
    const char *name;
    size_t value; /* offset in the document's strings */
} attribute;

typedef struct element_id {
    const char *id;
    size_t element;
} element_id;

typedef struct parser {
    XML_Parser expat;
    const sv_drawing_request *request;
    svg_document *document;
    int64_t skipped_lines;
    char prefix[32]; /* the root's, with its colon */
    size_t open[SVG_MAX_DEPTH];
    size_t depth;
    size_t depth_in_text; /* 1 directly inside an element whose text is kept */
    int costly_declarations;
    sv_status status;
    sv_error *error;
} parser;

static const struct {
    const char *name;
    svg_kind kind;
} KINDS[] = {
    {"path", SVG_PATH},       {"g", SVG_GROUP},       {"a", SVG_GROUP},
    {"svg", SVG_VIEWPORT},    {"switch", SVG_SWITCH}, {"symbol", SVG_SYMBOL},
    {"use", SVG_USE},         {"style", SVG_STYLE},   {"title", SVG_TITLE},
    {"text", SVG_TEXT},       {"rect", SVG_RECT},     {"circle", SVG_CIRCLE},
    {"ellipse", SVG_ELLIPSE}, {"line", SVG_LINE},     {"polyline", SVG_POLYLINE},
    {"polygon", SVG_POLYGON},
};

static const char *const KEPT_ATTRIBUTES[] = {
    "d",
    "id",
    "class",
    "style",
    "transform",
    "x",
    "y",
    "width",
    "height",
    "cx",
    "cy",
    "r",
    "rx",
    "ry",
    "x1",
    "y1",
    "x2",
    "y2",
    "points",
    "href",
    "label",
    "data-name",
    "serif:id",
    "aria-label",
    "display",
    "visibility",
    "opacity",
    "viewBox",
    "preserveAspectRatio",
    "marker-start",
    "requiredExtensions",
};

sv_status sv_svg_fail(sv_error *error, int64_t line, const char *format, ...) {
    char cause[350];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    sv_describe_error(error, SV_INVALID_PATTERN, "line %" PRId64 ": %s", line, cause);
    if (error != NULL) {
        error->line = line;
    }
    return SV_INVALID_PATTERN;
}

static int64_t current_line(const parser *state) {
    return state->skipped_lines + (int64_t)XML_GetCurrentLineNumber(state->expat);
}

/* Expat may call a few more handlers after this. */
static void stop(parser *state, sv_status status) {
    state->status = status;
    XML_StopParser(state->expat, XML_FALSE);
}

static svg_element *innermost(const parser *state) {
    return (svg_element *)state->document->elements.items + state->open[state->depth - 1];
}

static bool append_string(svg_document *document, const char *text, size_t size) {
    sv_array *strings = &document->strings;
    if (strings->count + size > strings->capacity &&
        !array_reserve(strings, strings->count + strings->count / 2 + size + 256, 1)) {
        return false;
    }
    memcpy((char *)strings->items + strings->count, text, size);
    strings->count += size;
    return true;
}

static svg_kind kind_of(const parser *state, const char *name) {
    size_t prefix_size = strlen(state->prefix);
    name += strncmp(name, state->prefix, prefix_size) == 0 ? prefix_size : 0;
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
        if (strcmp(name, KINDS[i].name) == 0) {
            return KINDS[i].kind;
        }
    }
    return SVG_OTHER;
}

static const char *kept_name(const char *name) {
    const char *colon = strchr(name, ':');
    if (colon != NULL && (strcmp(colon, ":href") == 0 || strcmp(colon, ":label") == 0)) {
        name = colon + 1;
    }
    for (size_t i = 0; i < sizeof KEPT_ATTRIBUTES / sizeof *KEPT_ATTRIBUTES; i++) {
        if (strcmp(name, KEPT_ATTRIBUTES[i]) == 0) {
            return KEPT_ATTRIBUTES[i];
        }
    }
    return NULL;
}

static bool add_element(parser *state, svg_kind kind, const char **pairs) {
    svg_document *document = state->document;
    svg_element element = {
        .kind = kind, .line = current_line(state), .first_attribute = document->attributes.count};
    /* Defaults from the DOCTYPE are left out, since each element would get its own copy. */
    for (int i = 0; i < XML_GetSpecifiedAttributeCount(state->expat); i += 2) {
        attribute kept = {kept_name(pairs[i]), document->strings.count};
        if (kept.name == NULL) {
            continue;
        }
        size_t size = strlen(pairs[i + 1]) + 1;
        if (!append_string(document, pairs[i + 1], size) ||
            !array_push(&document->attributes, &kept, sizeof kept)) {
            return false;
        }
        element.attribute_count++;
        element.text_size += size;
    }
    if (kind == SVG_STYLE || kind == SVG_TITLE || kind == SVG_TEXT) {
        element.text = document->strings.count;
        state->depth_in_text = 1;
    }
    state->open[state->depth++] = document->elements.count;
    return array_push(&document->elements, &element, sizeof element);
}

static sv_status open_element(parser *state, const char *name, const char **pairs) {
    if (state->depth == 0) {
        const char *colon = strchr(name, ':');
        int prefix_size = colon != NULL ? (int)(colon + 1 - name) : 0;
        snprintf(state->prefix, sizeof state->prefix, "%.*s", prefix_size, name);
        if (kind_of(state, name) != SVG_VIEWPORT) {
            return sv_svg_fail(state->error, current_line(state),
                               "the outermost element is \"%s\", and not svg",
                               sv_quote_of(span_of(name)).text);
        }
    }
    if (state->depth == SVG_MAX_DEPTH) {
        return sv_svg_fail(state->error, current_line(state),
                           "elements are nested more than %d deep", SVG_MAX_DEPTH);
    }
    if (state->document->elements.count >= state->request->max_points) {
        return SV_FAIL(state->error, SV_TOO_LARGE, "the SVG has more than %zu elements",
                       state->request->max_points);
    }
    if (!job_advance(state->request->job, 16) || !add_element(state, kind_of(state, name), pairs)) {
        return job_fail(state->request->job, state->error);
    }
    return SV_OK;
}

static void on_text(void *context, const char *text, int size) {
    parser *state = context;
    if (state->status != SV_OK || state->depth_in_text == 0) {
        return;
    }
    innermost(state)->text_size += (size_t)size;
    if (!append_string(state->document, text, (size_t)size)) {
        stop(state, sv_fail_out_of_memory(state->error));
    }
}

static void on_start(void *context, const char *name, const char **pairs) {
    parser *state = context;
    if (state->status != SV_OK) {
        return;
    }
    if (state->depth_in_text > 0) {
        state->depth_in_text++;
        on_text(state, " ", 1);
        return;
    }
    sv_status status = open_element(state, name, pairs);
    if (status != SV_OK) {
        stop(state, status);
    }
}

static void on_end(void *context, const char *name) {
    (void)name;
    parser *state = context;
    if (state->depth_in_text == 1) {
        on_text(state, "", 1);
    }
    if (state->status != SV_OK || (state->depth_in_text > 0 && --state->depth_in_text > 0)) {
        return;
    }
    innermost(state)->end = state->document->elements.count;
    state->depth--;
}

static void count_costly_declaration(parser *state) {
    if (++state->costly_declarations > MAX_COSTLY_DECLARATIONS && state->status == SV_OK) {
        stop(state, sv_svg_fail(state->error, current_line(state),
                                "the DOCTYPE declares more than %d attributes and nested entities",
                                MAX_COSTLY_DECLARATIONS));
    }
}

static void on_entity(void *context, const char *name, int is_parameter, const char *value,
                      int size, const char *base, const char *system_id, const char *public_id,
                      const char *notation) {
    (void)name, (void)is_parameter, (void)base, (void)system_id, (void)public_id, (void)notation;
    if (value != NULL && memchr(value, '&', (size_t)size) != NULL) {
        count_costly_declaration(context);
    }
}

static void on_attribute_declaration(void *context, const char *element, const char *name,
                                     const char *type, const char *fallback, int is_required) {
    (void)element, (void)name, (void)type, (void)fallback, (void)is_required;
    count_costly_declaration(context);
}

static int refuse_external_entity(XML_Parser expat, const char *context, const char *base,
                                  const char *system_id, const char *public_id) {
    (void)expat, (void)context, (void)base, (void)system_id, (void)public_id;
    return XML_STATUS_ERROR;
}

static sv_status describe_xml_error(const parser *state) {
    enum XML_Error code = XML_GetErrorCode(state->expat);
    switch (code) {
    case XML_ERROR_NO_MEMORY:
        return sv_fail_out_of_memory(state->error);
    case XML_ERROR_AMPLIFICATION_LIMIT_BREACH:
        return SV_FAIL(state->error, SV_TOO_LARGE,
                       "entities make the SVG more than %d times as large", MAX_ENTITY_GROWTH);
    case XML_ERROR_EXTERNAL_ENTITY_HANDLING:
        return sv_svg_fail(state->error, current_line(state),
                           "an entity refers to another file, and those are never opened");
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
        return sv_svg_fail(state->error, current_line(state),
                           "the SVG ends too early; the file may be cut off");
    default:
        return sv_svg_fail(state->error, current_line(state), "the SVG is not valid XML: %s",
                           XML_ErrorString(code));
    }
}

static sv_status parse_utf8(parser *state, sv_span text) {
    /* The daemon wraps these at link time, which does not reach the calls inside a shared expat. */
    static const XML_Memory_Handling_Suite allocator = {malloc, realloc, free};
    if (text.size > MAX_FILE_SIZE) {
        return SV_FAIL(state->error, SV_TOO_LARGE, "the SVG is larger than 1 GiB");
    }
    state->expat = XML_ParserCreate_MM("UTF-8", &allocator, NULL);
    if (state->expat == NULL) {
        return sv_fail_out_of_memory(state->error);
    }
    XML_SetUserData(state->expat, state);
    XML_SetElementHandler(state->expat, on_start, on_end);
    XML_SetCharacterDataHandler(state->expat, on_text);
    XML_SetEntityDeclHandler(state->expat, on_entity);
    XML_SetAttlistDeclHandler(state->expat, on_attribute_declaration);
    XML_SetExternalEntityRefHandler(state->expat, refuse_external_entity);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(state->expat, MAX_ENTITY_GROWTH);

    /* XML allows nothing before its declaration, but a pasted file often has blank lines there. */
    const char *start = text.start + strspn(text.start, " \t\r\n");
    state->skipped_lines = text_line_at(text, start) - 1;
    int size = (int)(span_end(text) - start);
    if (XML_Parse(state->expat, start, size, XML_TRUE) != XML_STATUS_OK && state->status == SV_OK) {
        state->status = describe_xml_error(state);
    }
    XML_ParserFree(state->expat);
    return state->status;
}

static int compare_ids(const void *left, const void *right) {
    const element_id *a = left;
    const element_id *b = right;
    int order = strcmp(a->id, b->id);
    return order != 0 ? order : (a->element > b->element) - (a->element < b->element);
}

static bool index_ids(svg_document *document) {
    for (size_t i = 0; i < document->elements.count; i++) {
        element_id entry = {sv_svg_attribute(document, svg_element_at(document, i), "id"), i};
        if (entry.id[0] != '\0' && !array_push(&document->ids, &entry, sizeof entry)) {
            return false;
        }
    }
    array_sort(&document->ids, sizeof(element_id), compare_ids);
    return true;
}

static bool is_lone_ampersand(const char *at) {
    return at[0] == '&' && at[1] != '\0' && strchr(" <\"", at[1]) != NULL;
}

/* FreeSewing writes the "&" of a note as it is. False when memory runs out. */
static bool escape_lone_ampersands(char **text) {
    size_t count = 0;
    for (const char *at = strchr(*text, '&'); at != NULL; at = strchr(at + 1, '&')) {
        count += is_lone_ampersand(at);
    }
    if (count == 0) {
        return true;
    }
    static const char REST[] = {'a', 'm', 'p', ';'};
    char *escaped = calloc(strlen(*text) + count * sizeof REST + 1, 1);
    if (escaped == NULL) {
        return false;
    }
    char *out = escaped;
    for (const char *at = *text; *at != '\0'; at++) {
        *out++ = *at;
        if (is_lone_ampersand(at)) {
            memcpy(out, REST, sizeof REST);
            out += sizeof REST;
        }
    }
    free(*text);
    *text = escaped;
    return true;
}

/* The text is decoded as for every other format, and not by its XML declaration, which an editor
 * leaves as it was when it saves the file in another encoding. */
sv_status sv_svg_parse(const sv_drawing_request *request, svg_document *document, sv_error *error) {
    sv_source source;
    sv_status status = sv_source_open(request->bytes, request->size, error, &source);
    if (status != SV_OK) {
        return status;
    }
    char *text = NULL;
    status = sv_utf8_copy(source.text, &text, error);
    sv_source_close(&source);
    if (status != SV_OK) {
        return status;
    }
    parser state = {.request = request, .document = document, .error = error};
    bool is_ready = escape_lone_ampersands(&text) && append_string(document, "", 1);
    status = is_ready ? parse_utf8(&state, span_of(text)) : sv_fail_out_of_memory(error);
    free(text);
    return status == SV_OK && !index_ids(document) ? sv_fail_out_of_memory(error) : status;
}

void sv_svg_document_free(svg_document *document) {
    free(document->elements.items);
    free(document->attributes.items);
    free(document->strings.items);
    free(document->ids.items);
}

const char *sv_svg_attribute(const svg_document *document, const svg_element *element,
                             const char *name) {
    const attribute *attributes = document->attributes.items;
    for (size_t i = 0; i < element->attribute_count; i++) {
        const attribute *kept = &attributes[element->first_attribute + i];
        if (strcmp(kept->name, name) == 0) {
            return (const char *)document->strings.items + kept->value;
        }
    }
    return "";
}

const char *sv_svg_text(const svg_document *document, const svg_element *element) {
    return (const char *)document->strings.items + element->text;
}

const svg_element *sv_svg_find(const svg_document *document, const char *id) {
    const element_id *ids = document->ids.items;
    size_t low = 0;
    size_t high = document->ids.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(ids[middle].id, id) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool is_found = low < document->ids.count && strcmp(ids[low].id, id) == 0;
    return is_found ? svg_element_at(document, ids[low].element) : NULL;
}

/* Whether the first element, or the DOCTYPE, is svg. `text` has only ASCII. */
static bool starts_as_svg(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n");
        const char *end = strncmp(text, "<?", 2) == 0     ? strstr(text, "?>")
                          : strncmp(text, "<!--", 4) == 0 ? strstr(text, "-->")
                                                          : NULL;
        if (end == NULL) {
            break;
        }
        text = strchr(end, '>') + 1;
    }
    if (text[0] != '<') {
        return false;
    }
    text += strncmp(text, "<!DOCTYPE", 9) == 0 ? 9 + strspn(text + 9, " \t\r\n") : 1;
    size_t size = strcspn(text, " \t\r\n/>[");
    return size >= 3 && strncmp(text + size - 3, "svg", 3) == 0 &&
           (size == 3 || text[size - 4] == ':');
}

/* Dropping all but ASCII takes care of byte order marks, UTF-16 and UTF-32. */
bool sv_svg_detect(const char *bytes, size_t size) {
    char ascii[DETECTED_SIZE / 4];
    size_t count = 0;
    for (size_t i = 0; i < size && i < DETECTED_SIZE && count + 1 < sizeof ascii; i++) {
        if (bytes[i] != 0 && (unsigned char)bytes[i] < 0x80) {
            ascii[count++] = bytes[i];
        }
    }
    ascii[count] = '\0';
    return starts_as_svg(ascii);
}
