/* GarmentCode's specification files: panels with curved edges, their placements, and stitches. */
#include "formats/json/json_value.h"
#include "formats/patterns/curves.h"
#include "formats/text/encoding.h"
#include "formats/text/json_scan.h"
#include "geometry/base/job.h"
#include "geometry/base/vector2.h"

static const double HALF_DEGREE = 3.141592653589793 / 360;

enum {
    DETECTION_BYTES = 1 << 18,
    MAX_NAME_SIZE = 1024,
    MAX_PANELS = 2000,
    MAX_STITCHES = 20000,
};

/* The end of the string whose quote is at `at`, in text that need not be valid. */
static const char *skip_string(const char *at, const char *end) {
    for (at++; at < end && *at != '"'; at++) {
        at += *at == '\\' && at + 1 < end;
    }
    return at;
}

/* Looks for "panels" in the root's "pattern" without validating, so that a file that is cut short
 * or starts with a comment is still reported as a broken pattern. */
static bool has_panels(sv_span text) {
    const char *end = span_end(text);
    const char *at = json_skip_blanks(text.start, end);
    bool in_pattern = false;
    if (at == end || (*at != '{' && !json_is_preamble(span_between(at, end)))) {
        return false;
    }
    for (int depth = 0; at < end; at += at < end) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (*at == '"') {
            const char *start = at + 1;
            at = skip_string(at, end);
            sv_span word = span_between(start, at);
            if (depth == 2 && in_pattern && span_is_keyword(word, "panels")) {
                return true;
            }
            in_pattern = depth == 1 ? span_is_keyword(word, "pattern") : in_pattern;
        }
    }
    return false;
}

bool sv_garmentcode_detect(const char *bytes, size_t size) {
    sv_source source;
    if (sv_source_open(bytes, size < DETECTION_BYTES ? size : DETECTION_BYTES, NULL, &source) !=
        SV_OK) {
        return false;
    }
    bool found = has_panels(source.text);
    sv_source_close(&source);
    return found;
}

typedef struct design_reader {
    const sv_drawing_request *request;
    sv_source source;
    sv_drawing *drawing;
    bool has_absolute_controls;
    size_t point_count;
    sv_array vertices;    /* of sv_vec2: the current panel's */
    sv_array edges;       /* of sv_drawn_side: every panel's, in order */
    sv_array first_edges; /* of size_t: where each panel's start in `edges` */
    char subject[120];    /* what is being read, for errors */
} design_reader;

static sv_status refuse(const design_reader *reader, sv_span at, const char *problem) {
    return SV_FAIL_AT(&reader->source, at.start, "%s: %s", reader->subject, problem);
}

static sv_span member(sv_span object, const char *name) {
    sv_span value = {0};
    if (json_is_object(object)) {
        sv_json_find(object, &name, 1, &value);
    }
    return value;
}

/* Splits an array that has exactly `count` items. */
static bool split(sv_span array, size_t count, sv_span *items) {
    if (!json_is_array(array)) {
        return false;
    }
    sv_json_iterator iterator = sv_json_iterate(array);
    for (size_t i = 0; i < count; i++) {
        if (!sv_json_next(&iterator, NULL, &items[i])) {
            return false;
        }
    }
    return !sv_json_next(&iterator, NULL, &array);
}

static bool read_number(sv_span value, double *number) {
    return value.start != NULL && sv_double_from_text(value, number) > 0 && isfinite(*number);
}

static bool read_flag(sv_span value, bool *flag) {
    double number = span_is_keyword(value, "true");
    bool ok = number != 0 || span_is_keyword(value, "false") || read_number(value, &number);
    *flag = number != 0;
    return ok;
}

static bool read_pair(sv_span array, sv_vec2 *pair) {
    sv_span items[2];
    return split(array, 2, items) && read_number(items[0], &pair->x) &&
           read_number(items[1], &pair->y);
}

/* An absent one is zero. */
static bool read_triple(sv_span array, sv_vec3 *triple) {
    sv_span items[3];
    *triple = (sv_vec3){0};
    return array.start == NULL ||
           (split(array, 3, items) && read_number(items[0], &triple->x) &&
            read_number(items[1], &triple->y) && read_number(items[2], &triple->z));
}

static bool is_text(sv_span value, const char *word) {
    return json_is_string(value) &&
           span_is_keyword((sv_span){value.start + 1, value.size - 2}, word);
}

/* False when the name is too long. */
static bool read_name(sv_span string, char name[MAX_NAME_SIZE + SV_UTF8_MAX_SIZE + 1]) {
    size_t size = sv_json_unescape(string, name, MAX_NAME_SIZE + SV_UTF8_MAX_SIZE);
    name[size] = '\0';
    return size <= MAX_NAME_SIZE && strlen(name) == size;
}

/* A relative control point is measured along the edge and to its left, in edge lengths. */
static bool read_control(const design_reader *reader, sv_span value, const sv_vec2 ends[2],
                         sv_vec2 *control) {
    if (!read_pair(value, control)) {
        return false;
    }
    if (!reader->has_absolute_controls) {
        sv_vec2 edge = vec2_sub(ends[1], ends[0]);
        sv_vec2 offset = vec2_scale((sv_vec2){-edge.y, edge.x}, control->y);
        *control = vec2_add(vec2_lerp(ends[0], ends[1], control->x), offset);
    }
    return true;
}

static bool read_arc(sv_span parameters, sv_endpoint_arc *arc) {
    sv_span items[3];
    bool ok = split(parameters, 3, items) && read_number(items[0], &arc->radii.x) &&
              read_flag(items[1], &arc->is_large) && read_flag(items[2], &arc->angle_rises);
    arc->radii.y = arc->radii.x;
    return ok;
}

static sv_status add_curve(const design_reader *reader, sv_span curvature, const sv_vec2 ends[2],
                           sv_array *ring) {
    sv_span type = member(curvature, "type");
    sv_span parameters = member(curvature, "params");
    sv_span items[2];
    sv_vec2 first;
    sv_vec2 second;
    sv_endpoint_arc arc = {.start = ends[0], .end = ends[1]};
    bool ok;
    if (curvature.start == NULL) {
        ok = sv_ring_add_point(ring, ends[1]);
    } else if (read_control(reader, curvature, ends, &first) ||
               (is_text(type, "quadratic") && split(parameters, 1, items) &&
                read_control(reader, items[0], ends, &first))) {
        ok = sv_ring_add_quadratic(ring, ends[0], first, ends[1]);
    } else if (is_text(type, "cubic") && split(parameters, 2, items) &&
               read_control(reader, items[0], ends, &first) &&
               read_control(reader, items[1], ends, &second)) {
        ok = sv_ring_add_cubic(ring, ends[0], first, second, ends[1]);
    } else if (is_text(type, "circle") && read_arc(parameters, &arc)) {
        ok = sv_ring_add_endpoint_arc(ring, &arc);
    } else {
        return refuse(reader, curvature,
                      "a \"curvature\" must be \"quadratic\" with one control point, \"cubic\" "
                      "with two, or \"circle\" with a radius and two flags");
    }
    return ok ? SV_OK : sv_fail_out_of_memory(reader->source.error);
}

static bool read_ends(const design_reader *reader, sv_span edge, sv_vec2 ends[2]) {
    sv_span items[2];
    if (!split(member(edge, "endpoints"), 2, items)) {
        return false;
    }
    for (size_t i = 0; i < 2; i++) {
        uint32_t index;
        if (!sv_json_index(items[i], &index) || index >= reader->vertices.count) {
            return false;
        }
        ends[i] = ((const sv_vec2 *)reader->vertices.items)[index];
    }
    return true;
}

static sv_drawn_point *last_point(const sv_array *ring) {
    return (sv_drawn_point *)ring->items + ring->count - 1;
}

static sv_status count_points(design_reader *reader, size_t count) {
    reader->point_count += count;
    if (reader->point_count > reader->request->max_points) {
        return SV_FAIL(reader->source.error, SV_TOO_LARGE, "the panels have more than %zu points",
                       reader->request->max_points);
    }
    sv_job *job = reader->request->job;
    return job_advance(job, count) ? SV_OK : job_fail(job, reader->source.error);
}

static sv_status read_edge(design_reader *reader, sv_span edge, sv_array *ring) {
    sv_vec2 ends[2];
    if (!read_ends(reader, edge, ends)) {
        return refuse(reader, edge, "an edge's \"endpoints\" must be two of the panel's vertices");
    }
    if (ring->count == 0 && !sv_ring_add_point(ring, ends[0])) {
        return sv_fail_out_of_memory(reader->source.error);
    }
    if (vec2_distance(last_point(ring)->at, ends[0]) != 0) {
        return refuse(reader, edge,
                      "its outline is open: an edge does not start where the one before it ends");
    }
    sv_drawn_side side = {.piece = (uint32_t)reader->drawing->pieces.count - 1,
                          .from = (uint32_t)ring->count - 1};
    sv_status status = add_curve(reader, member(edge, "curvature"), ends, ring);
    if (status != SV_OK) {
        return status;
    }
    last_point(ring)->is_corner = true;
    side.to = (uint32_t)ring->count - 1;
    return array_push(&reader->edges, &side, sizeof side)
               ? count_points(reader, side.to - side.from)
               : sv_fail_out_of_memory(reader->source.error);
}

static sv_status read_vertices(design_reader *reader, sv_span vertices) {
    sv_json_iterator iterator = sv_json_iterate(vertices);
    reader->vertices.count = 0;
    sv_status status = SV_OK;
    for (sv_span item; status == SV_OK && sv_json_next(&iterator, NULL, &item);) {
        sv_vec2 vertex;
        if (!read_pair(item, &vertex)) {
            return refuse(reader, item, "a vertex must be two finite numbers");
        }
        status = array_push(&reader->vertices, &vertex, sizeof vertex)
                     ? count_points(reader, 1)
                     : sv_fail_out_of_memory(reader->source.error);
    }
    return status;
}

static sv_status read_outline(design_reader *reader, sv_span panel, sv_array *ring) {
    sv_span vertices = member(panel, "vertices");
    sv_span edges = member(panel, "edges");
    if (!json_is_array(vertices) || !json_is_array(edges)) {
        return refuse(reader, panel, "it needs the arrays \"vertices\" and \"edges\"");
    }
    sv_status status = read_vertices(reader, vertices);
    sv_json_iterator iterator = sv_json_iterate(edges);
    for (sv_span edge; status == SV_OK && sv_json_next(&iterator, NULL, &edge);) {
        status = read_edge(reader, edge, ring);
    }
    if (status == SV_OK && ring->count > 0 &&
        vec2_distance(last_point(ring)->at, ((sv_drawn_point *)ring->items)->at) != 0) {
        return refuse(reader, edges,
                      "its outline is open: the last edge does not end where the first starts");
    }
    return status;
}

/* About x, then y, then z. */
static sv_quaternion rotation_from_degrees(sv_vec3 angles) {
    double cx = cos(angles.x * HALF_DEGREE);
    double sx = sin(angles.x * HALF_DEGREE);
    double cy = cos(angles.y * HALF_DEGREE);
    double sy = sin(angles.y * HALF_DEGREE);
    double cz = cos(angles.z * HALF_DEGREE);
    double sz = sin(angles.z * HALF_DEGREE);
    return (sv_quaternion){.x = sx * cy * cz - cx * sy * sz,
                           .y = cx * sy * cz + sx * cy * sz,
                           .z = cx * cy * sz - sx * sy * cz,
                           .w = cx * cy * cz + sx * sy * sz};
}

static sv_status read_placement(const design_reader *reader, sv_span panel, sv_drawn_piece *piece) {
    sv_span translation = member(panel, "translation");
    sv_span rotation = member(panel, "rotation");
    sv_vec3 position;
    sv_vec3 angles;
    if (!read_triple(translation, &position) || !read_triple(rotation, &angles) ||
        sv_transform_from_parts(position, rotation_from_degrees(angles), (sv_vec3){1, 1, 1},
                                &piece->placement, NULL) != SV_OK) {
        return refuse(reader, panel,
                      "\"translation\" and \"rotation\" must each be three finite numbers");
    }
    piece->is_placed = translation.start != NULL || rotation.start != NULL;
    return SV_OK;
}

static uint32_t find_panel(const design_reader *reader, const char *name) {
    const sv_drawn_piece *pieces = reader->drawing->pieces.items;
    for (uint32_t i = 0; i < reader->drawing->pieces.count; i++) {
        if (strcmp(pieces[i].name, name) == 0) {
            return i;
        }
    }
    return SV_NONE;
}

static sv_status read_panel(design_reader *reader, sv_span key, sv_span panel) {
    char name[MAX_NAME_SIZE + SV_UTF8_MAX_SIZE + 1];
    bool is_valid = read_name(key, name);
    snprintf(reader->subject, sizeof reader->subject, "piece \"%s\"",
             sv_quote_of(span_of(name)).text);
    if (!is_valid) {
        return refuse(reader, key, "its name is too long, or has a NUL character");
    }
    if (find_panel(reader, name) != SV_NONE) {
        return refuse(reader, key, "another panel has the same name");
    }
    if (reader->drawing->pieces.count == MAX_PANELS) {
        return SV_FAIL(reader->source.error, SV_TOO_LARGE, "the design has more than %d panels",
                       MAX_PANELS);
    }
    sv_drawn_piece *piece = sv_drawing_add_piece(reader->drawing, name);
    if (piece == NULL || !array_push(&reader->first_edges, &reader->edges.count, sizeof(size_t))) {
        return sv_fail_out_of_memory(reader->source.error);
    }
    piece->keeps_winding = true;
    sv_status status = read_outline(reader, panel, &piece->outline);
    return status == SV_OK ? read_placement(reader, panel, piece) : status;
}

static sv_status read_side(const design_reader *reader, sv_span value, sv_drawn_side *side) {
    sv_span panel = member(value, "panel");
    sv_span edge = member(value, "edge");
    char name[MAX_NAME_SIZE + SV_UTF8_MAX_SIZE + 1];
    uint32_t index;
    if (!json_is_string(panel) || !read_name(panel, name) || edge.start == NULL ||
        !sv_json_index(edge, &index)) {
        return refuse(reader, value, "each side needs a \"panel\" and the index of an \"edge\"");
    }
    uint32_t piece = find_panel(reader, name);
    sv_quote quote = sv_quote_of(span_of(name));
    if (piece == SV_NONE) {
        return SV_FAIL_AT(&reader->source, panel.start, "%s: there is no panel \"%s\"",
                          reader->subject, quote.text);
    }
    const sv_drawn_side *edges = reader->edges.items;
    size_t position = ((const size_t *)reader->first_edges.items)[piece] + index;
    if (position >= reader->edges.count || edges[position].piece != piece) {
        return SV_FAIL_AT(&reader->source, edge.start, "%s: panel \"%s\" has no edge %u",
                          reader->subject, quote.text, index);
    }
    *side = edges[position];
    return SV_OK;
}

static sv_status read_stitch(design_reader *reader, sv_span value) {
    sv_array *stitches = &reader->drawing->stitches;
    if (stitches->count == MAX_STITCHES) {
        return SV_FAIL(reader->source.error, SV_TOO_LARGE, "the design has more than %d stitches",
                       MAX_STITCHES);
    }
    snprintf(reader->subject, sizeof reader->subject, "stitch %zu", stitches->count);
    sv_span items[3];
    sv_drawn_stitch stitch = {.flip = split(value, 2, items)};
    if (!stitch.flip && !(split(value, 3, items) && is_text(items[2], "right_wrong"))) {
        return refuse(reader, value, "it must be two sides, and may end with \"right_wrong\"");
    }
    sv_status status = read_side(reader, items[0], &stitch.a);
    if (status == SV_OK) {
        status = read_side(reader, items[1], &stitch.b);
    }
    if (status == SV_OK && !array_push(stitches, &stitch, sizeof stitch)) {
        status = sv_fail_out_of_memory(reader->source.error);
    }
    return status;
}

static sv_status read_properties(design_reader *reader, sv_span properties) {
    sv_span units = member(properties, "units_in_meter");
    if (units.start != NULL) {
        double count;
        if (!read_number(units, &count) || count <= 0) {
            return refuse(reader, units, "\"units_in_meter\" must be a positive number");
        }
        reader->drawing->metres = 1 / count;
    }
    reader->has_absolute_controls = is_text(member(properties, "curvature_coords"), "absolute");
    return SV_OK;
}

static sv_status read_design(design_reader *reader, sv_span root) {
    sv_span pattern = member(root, "pattern");
    sv_span panels = member(pattern, "panels");
    sv_span stitches = member(pattern, "stitches");
    if (!json_is_object(panels) || (stitches.start != NULL && !json_is_array(stitches))) {
        return refuse(reader, root,
                      "it needs a \"pattern\" with the object \"panels\" and the array "
                      "\"stitches\"");
    }
    sv_status status = read_properties(reader, member(root, "properties"));
    sv_json_iterator iterator = sv_json_iterate(panels);
    for (sv_span key, panel; status == SV_OK && sv_json_next(&iterator, &key, &panel);) {
        status = read_panel(reader, key, panel);
    }
    if (stitches.start != NULL) {
        iterator = sv_json_iterate(stitches);
        for (sv_span stitch; status == SV_OK && sv_json_next(&iterator, NULL, &stitch);) {
            status = read_stitch(reader, stitch);
        }
    }
    return status;
}

sv_status sv_garmentcode_read(const sv_drawing_request *request, sv_drawing *drawing,
                              sv_error *error) {
    design_reader reader = {.request = request, .drawing = drawing, .subject = "the design"};
    sv_status status = sv_source_open(request->bytes, request->size, error, &reader.source);
    if (status != SV_OK) {
        return status;
    }
    sv_span root;
    status = sv_json_open(&reader.source, &root);
    if (status == SV_OK) {
        status = read_design(&reader, root);
    }
    sv_source_close(&reader.source);
    free(reader.vertices.items);
    free(reader.edges.items);
    free(reader.first_edges.items);
    /* The JSON code is shared with the mesh readers, and blames a mesh. */
    if (status == SV_INVALID_MESH) {
        status = SV_INVALID_PATTERN;
        if (error != NULL) {
            error->status = status;
        }
    }
    return status;
}
