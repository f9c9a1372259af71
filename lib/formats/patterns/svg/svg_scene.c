/* Walks the tree as a renderer does. Each visit to an element counts against the limit on points,
 * by the size of its text, so `use` can multiply neither the memory nor the time beyond it. */
#include "formats/patterns/svg/svg_scene.h"

#include "formats/patterns/svg/svg_shapes.h"
#include "formats/patterns/svg/svg_style.h"
#include "formats/patterns/svg/svg_values.h"
#include "formats/text/encoding.h"
#include "geometry/base/job.h"

#include <math.h>

enum {
    MAX_NAME_SIZE = 120,
    BYTES_PER_POINT = 16
};

static const double MAX_COORDINATE = 1e15;

typedef struct walk {
    const sv_drawing_request *request;
    const svg_document *document;
    svg_scene *scene;
    sv_drawing *drawing;
    sv_array hiding_rules;
    size_t points_left;
    bool has_warned_of_use;
    sv_error *error;
} walk;

/* What an element inherits. */
typedef struct context {
    svg_matrix matrix;
    sv_vec2 viewport;
    const char *name;        /* the nearest one that a person chose, or NULL */
    const svg_instance *use; /* that draws this very element, or NULL */
    bool is_named_by_use;
    bool is_invisible;
    bool is_in_part;
    bool is_in_use;
    int depth;
} context;

static sv_status visit(walk *state, const svg_element *element, context inherited);

static const char *attribute(const walk *state, const svg_element *element, const char *name) {
    return sv_svg_attribute(state->document, element, name);
}

/* Whether `name` is `stem` and a number, such as "path12-3" or "Layer 1". */
static bool is_numbered(const char *name, const char *stem) {
    size_t size = strcspn(name, "0123456789-_ ");
    const char *rest = name + size;
    return span_is_keyword((sv_span){name, size}, stem) && rest[0] != '\0' &&
           rest[strspn(rest, "0123456789-_ ")] == '\0';
}

static bool is_usable(const char *name) {
    return name[0] != '\0' && strlen(name) <= MAX_NAME_SIZE;
}

static bool is_chosen(const char *name) {
    static const char *const EDITORS_STEMS[] = {
        "path", "rect",  "circle", "ellipse", "line",  "polyline", "polygon", "g",        "use",
        "svg",  "xmlid", "layer",  "group",   "ebene", "calque",   "capa",    "artboard",
    };
    for (size_t i = 0; i < sizeof EDITORS_STEMS / sizeof *EDITORS_STEMS; i++) {
        if (is_numbered(name, EDITORS_STEMS[i])) {
            return false;
        }
    }
    return is_usable(name);
}

/* Inkscape, Illustrator and Affinity each keep a name that is no valid id in an attribute. */
static const char *chosen_name(const walk *state, const svg_element *element) {
    static const char *const ATTRIBUTES[] = {"label", "data-name", "serif:id", "id"};
    for (size_t i = 0; i < sizeof ATTRIBUTES / sizeof *ATTRIBUTES; i++) {
        const char *name = attribute(state, element, ATTRIBUTES[i]);
        if (is_chosen(name)) {
            return name;
        }
    }
    const svg_element *child = element + 1;
    bool has_title = svg_index_of(state->document, child) < element->end &&
                     child->kind == SVG_TITLE && child->text_size <= MAX_NAME_SIZE;
    const char *title = has_title ? sv_svg_text(state->document, child) : "";
    return is_chosen(title) && strchr(title, '\n') == NULL ? title : NULL;
}

static sv_status place_lines(const svg_instance *shape, svg_matrix matrix, sv_polyline *lines,
                             size_t count) {
    for (size_t i = 0; i < count; i++) {
        sv_drawn_point *points = lines[i].points.items;
        for (size_t k = 0; k < lines[i].points.count; k++) {
            points[k].at = sv_svg_apply(matrix, points[k].at);
            if (!(fabs(points[k].at.x) < MAX_COORDINATE && fabs(points[k].at.y) < MAX_COORDINATE)) {
                return sv_svg_fail(shape->error, shape->element->line,
                                   "\"%s\" has a coordinate that is too large", shape->name);
            }
        }
    }
    return SV_OK;
}

static sv_status draw_shape(walk *state, const svg_instance *shape, svg_matrix matrix) {
    svg_scene *scene = state->scene;
    size_t first = scene->lines.count;
    size_t points_before = state->points_left;
    sv_status status = sv_svg_trace_shape(shape, &state->points_left, &scene->lines);
    if (status != SV_OK || scene->lines.count == first) {
        return status;
    }
    if (!array_push(&scene->shapes, &shape->element, sizeof(const svg_element *)) ||
        !job_advance(state->request->job, points_before - state->points_left)) {
        return job_fail(state->request->job, state->error);
    }
    sv_polyline *lines = scene->lines.items;
    for (size_t i = first; i < scene->lines.count; i++) {
        lines[i].group = (uint32_t)scene->shapes.count;
    }
    return place_lines(shape, matrix, lines + first, scene->lines.count - first);
}

static sv_status visit_children(walk *state, const svg_element *parent, context inherited) {
    size_t index = svg_index_of(state->document, parent) + 1;
    sv_status status = SV_OK;
    while (status == SV_OK && index < parent->end) {
        const svg_element *child = svg_element_at(state->document, index);
        status = visit(state, child, inherited);
        bool is_choice = child->kind != SVG_OTHER && child->kind != SVG_TITLE &&
                         attribute(state, child, "requiredExtensions")[0] == '\0';
        index = parent->kind == SVG_SWITCH && is_choice ? parent->end : child->end;
    }
    return status;
}

/* FreeSewing's ids are "fs-stack-STACK-part-DESIGN.PART", and "fs-part-PART" before version 3. */
static const char *part_name(const char *id) {
    const char *part = strncmp(id, "fs-", 3) == 0 ? strstr(id, "-part-") : NULL;
    if (part == NULL) {
        return NULL;
    }
    const char *dot = strrchr(part, '.');
    const char *name = dot != NULL ? dot + 1 : part + strlen("-part-");
    return is_usable(name) ? name : NULL;
}

static svg_part *last_part(const walk *state) {
    return (svg_part *)state->scene->parts.items + state->scene->parts.count - 1;
}

static sv_status visit_group(walk *state, const svg_element *group, context inner) {
    bool may_be_part = !inner.is_in_part && !inner.is_in_use;
    const char *name = may_be_part ? part_name(attribute(state, group, "id")) : NULL;
    if (name == NULL) {
        return visit_children(state, group, inner);
    }
    svg_part part = {.element = group, .name = name, .first_line = state->scene->lines.count};
    if (!array_push(&state->scene->parts, &part, sizeof part)) {
        return sv_fail_out_of_memory(state->error);
    }
    inner.is_in_part = true;
    sv_status status = visit_children(state, group, inner);
    last_part(state)->line_count = state->scene->lines.count - part.first_line;
    return status;
}

static sv_status warn_of_missing_target(walk *state, const svg_element *use, const char *link) {
    if (state->has_warned_of_use) {
        return SV_OK;
    }
    state->has_warned_of_use = true;
    bool has_warned = sv_drawing_warn(
        state->drawing, "missing_reference",
        "line %lld: \"%s\" is not in this file, so the use element that draws it was left out",
        (long long)use->line, sv_quote_of(span_of(link)).text);
    return has_warned ? SV_OK : sv_fail_out_of_memory(state->error);
}

static sv_status visit_use(walk *state, const svg_instance *use, context inner) {
    sv_vec2 offset = {0, 0};
    sv_status status = sv_svg_lengths(use, "x", "y", &offset);
    if (status != SV_OK) {
        return status;
    }
    inner.matrix = sv_svg_multiply(inner.matrix, svg_translation(offset));
    const char *link = attribute(state, use->element, "href");
    if (inner.is_in_part) {
        bool is_notch = strcmp(link, "#notch") == 0 || strcmp(link, "#bnotch") == 0;
        bool failed = is_notch && !array_push(&last_part(state)->notches, &inner.matrix.origin,
                                              sizeof(sv_vec2));
        return failed ? sv_fail_out_of_memory(state->error) : SV_OK;
    }
    const svg_element *target = link[0] == '#' ? sv_svg_find(state->document, link + 1) : NULL;
    if (target == NULL) {
        return warn_of_missing_target(state, use->element, link);
    }
    inner.use = use;
    inner.is_in_use = true;
    inner.is_named_by_use = chosen_name(state, use->element) != NULL;
    return visit(state, target, inner);
}

/* A nested svg, or a symbol. `use` may be NULL. */
static sv_status visit_viewport(walk *state, const svg_instance *instance, const svg_instance *use,
                                context inner) {
    svg_box port = {.size = inner.viewport};
    sv_status status = sv_svg_lengths(instance, "x", "y", &port.origin);
    if (status == SV_OK) {
        status = sv_svg_lengths(instance, "width", "height", &port.size);
    }
    if (status == SV_OK && use != NULL) {
        status = sv_svg_lengths(use, "width", "height", &port.size);
    }
    if (status != SV_OK || port.size.x <= 0 || port.size.y <= 0) {
        return status;
    }
    svg_box view;
    if (!sv_svg_parse_view_box(span_of(attribute(state, instance->element, "viewBox")), &view)) {
        view = (svg_box){.size = port.size};
    }
    const char *aspect = attribute(state, instance->element, "preserveAspectRatio");
    inner.matrix = sv_svg_multiply(inner.matrix, sv_svg_fit(view, port, aspect));
    inner.viewport = view.size;
    return visit_children(state, instance->element, inner);
}

static bool is_drawn(const walk *state, const svg_element *element, const context *inherited) {
    svg_kind kind = element->kind;
    if (kind == SVG_OTHER || kind == SVG_STYLE || kind == SVG_TITLE || kind == SVG_TEXT ||
        (kind == SVG_SYMBOL && inherited->use == NULL)) {
        return false;
    }
    /* This is how Inkscape leaves text that it has turned into paths. */
    bool is_lettering = attribute(state, element, "aria-label")[0] != '\0' &&
                        is_numbered(attribute(state, element, "id"), "text");
    return !is_lettering && attribute(state, element, "requiredExtensions")[0] == '\0' &&
           !sv_svg_is_hidden(state->document, &state->hiding_rules, element);
}

static context inherit(const walk *state, const svg_element *element, context inherited) {
    context inner = inherited;
    inner.use = NULL;
    inner.is_named_by_use = false;
    inner.depth++;
    const char *name = inherited.is_named_by_use ? NULL : chosen_name(state, element);
    inner.name = name != NULL ? name : inherited.name;
    sv_span visibility = sv_svg_property(state->document, element, "visibility");
    if (visibility.size > 0 && !span_is_keyword(visibility, "inherit")) {
        inner.is_invisible = !span_is_keyword(visibility, "visible");
    }
    return inner;
}

static sv_status draw_element(walk *state, const svg_element *element, context inherited) {
    context inner = inherit(state, element, inherited);
    const char *id = attribute(state, element, "id");
    const char *fallback = is_usable(id) ? id : "piece";
    svg_instance instance = {state->document, element, inner.name != NULL ? inner.name : fallback,
                             inner.viewport, state->error};
    sv_span transform = span_of(attribute(state, element, "transform"));
    if (!sv_svg_parse_transform(transform, &inner.matrix)) {
        return sv_svg_fail(state->error, element->line,
                           "the transform of \"%s\" cannot be read: \"%s\"", instance.name,
                           sv_quote_of(transform).text);
    }
    switch (element->kind) {
    case SVG_GROUP:
    case SVG_SWITCH:
        return visit_group(state, element, inner);
    case SVG_USE:
        return visit_use(state, &instance, inner);
    case SVG_VIEWPORT:
    case SVG_SYMBOL:
        return visit_viewport(state, &instance, inherited.use, inner);
    default:
        return inner.is_invisible ? SV_OK : draw_shape(state, &instance, inner.matrix);
    }
}

static sv_status visit(walk *state, const svg_element *element, context inherited) {
    size_t cost = 1 + element->text_size / BYTES_PER_POINT;
    if (cost > state->points_left) {
        return SV_TOO_LARGE;
    }
    state->points_left -= cost;
    if (!job_advance(state->request->job, cost)) {
        return job_fail(state->request->job, state->error);
    }
    if (inherited.depth >= SVG_MAX_DEPTH) {
        return sv_svg_fail(state->error, element->line,
                           "a use element draws itself, or is nested more than %d deep",
                           SVG_MAX_DEPTH);
    }
    return is_drawn(state, element, &inherited) ? draw_element(state, element, inherited) : SV_OK;
}

/* A side of the page. Its value is 0 unless it is a positive length. */
static svg_length page_side(const walk *state, const char *name) {
    svg_length side;
    sv_span text = sv_svg_property(state->document, svg_element_at(state->document, 0), name);
    if (!sv_svg_parse_length(text, &side) || side.is_share) {
        text = span_of(attribute(state, svg_element_at(state->document, 0), name));
    }
    bool is_given = sv_svg_parse_length(text, &side) && !side.is_share && side.value > 0;
    return is_given ? side : (svg_length){0};
}

/* Finds the page and the unit. Coordinates stay the file's own numbers, so that a caller can give
 * them another unit; only a page that is stretched changes y. */
static sv_status open_page(walk *state, context *inner) {
    const svg_element *root = svg_element_at(state->document, 0);
    svg_length width = page_side(state, "width");
    svg_length height = page_side(state, "height");
    svg_box port = {.size = {width.value, height.value}};
    svg_box view = port;
    sv_span view_text = span_of(attribute(state, root, "viewBox"));
    if (view_text.size > 0 && !sv_svg_parse_view_box(view_text, &view)) {
        return sv_svg_fail(state->error, root->line,
                           "the viewBox is \"%s\", and not four numbers with a positive size",
                           sv_quote_of(view_text).text);
    }
    sv_vec2 scale = {1, 1};
    if (view_text.size > 0 && width.value > 0 && height.value > 0) {
        svg_matrix fit = sv_svg_fit(view, port, attribute(state, root, "preserveAspectRatio"));
        scale = (sv_vec2){fit.x_axis.x, fit.y_axis.y};
    } else if (view_text.size > 0 && width.value + height.value > 0) {
        scale.x = scale.y = width.value / view.size.x + height.value / view.size.y;
    }
    bool is_physical = (width.is_physical || height.is_physical) && isnormal(scale.x);
    state->scene->metres = is_physical ? scale.x / SVG_PIXELS_PER_METRE : 0;
    state->scene->page = (sv_vec2){view.size.x, view.size.y * scale.y / scale.x};
    inner->matrix = (svg_matrix){.x_axis = {1, 0}, .y_axis = {0, -scale.y / scale.x}};
    /* A browser gives a page without a size this one. */
    inner->viewport = view.size.x > 0 && view.size.y > 0 ? view.size : (sv_vec2){300, 150};
    if (!sv_svg_parse_transform(span_of(attribute(state, root, "transform")), &inner->matrix)) {
        return sv_svg_fail(state->error, root->line, "the transform of the svg cannot be read");
    }
    return SV_OK;
}

sv_status sv_svg_draw(const sv_drawing_request *request, const svg_document *document,
                      svg_scene *scene, sv_drawing *drawing, sv_error *error) {
    walk state = {request,       document, scene, drawing, .points_left = request->max_points,
                  .error = error};
    context inner = {0};
    sv_status status = sv_svg_find_hiding_rules(document, &state.hiding_rules)
                           ? open_page(&state, &inner)
                           : sv_fail_out_of_memory(error);
    if (status == SV_OK) {
        status = visit_children(&state, svg_element_at(document, 0), inner);
    }
    free(state.hiding_rules.items);
    if (status == SV_TOO_LARGE) {
        return SV_FAIL(error, SV_TOO_LARGE,
                       "the SVG draws more than %zu points and elements, counting each use of them",
                       request->max_points);
    }
    return status;
}

void sv_svg_scene_free(svg_scene *scene) {
    for (size_t i = 0; i < scene->parts.count; i++) {
        free(((svg_part *)scene->parts.items)[i].notches.items);
    }
    sv_polylines_free(&scene->lines);
    free(scene->shapes.items);
    free(scene->parts.items);
}
