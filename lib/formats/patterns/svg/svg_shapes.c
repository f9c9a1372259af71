#include "formats/patterns/svg/svg_shapes.h"

#include "formats/patterns/curves.h"
#include "formats/patterns/svg/svg_values.h"
#include "formats/text/encoding.h"
#include "geometry/base/fail.h"

#include <math.h>

enum {
    MAX_ARGUMENTS = 7
};

/* After a failure, the pen draws nothing more. */
typedef struct pen {
    const svg_instance *shape;
    sv_array *lines;
    size_t *points_left;
    sv_vec2 at, start;
    sv_vec2 control; /* the last one of the previous command, which S and T mirror */
    int previous;    /* that command, in lower case */
    bool is_down;    /* the last line is still being drawn */
    sv_status status;
} pen;

/* Reads an attribute as a length, of which 100% is `whole`. If it is absent, `value` stays. */
static sv_status read_length(const svg_instance *instance, const char *attribute, double whole,
                             double *value) {
    sv_span text = span_of(sv_svg_attribute(instance->document, instance->element, attribute));
    if (text.size == 0 || span_is_keyword(text, "auto")) {
        return SV_OK;
    }
    svg_length length;
    if (!sv_svg_parse_length(text, &length)) {
        return sv_svg_fail(instance->error, instance->element->line,
                           "the %s of \"%s\" is \"%s\", which is not a length", attribute,
                           instance->name, sv_quote_of(text).text);
    }
    *value = length.is_share ? length.value * whole : length.value;
    return SV_OK;
}

sv_status sv_svg_lengths(const svg_instance *instance, const char *x, const char *y,
                         sv_vec2 *value) {
    sv_status status = read_length(instance, x, instance->viewport.x, &value->x);
    return status == SV_OK ? read_length(instance, y, instance->viewport.y, &value->y) : status;
}

static sv_polyline *last_line(const pen *pen) {
    return (sv_polyline *)pen->lines->items + pen->lines->count - 1;
}

/* Ends a segment that began when the line had `count_before` points. */
static void end_segment(pen *pen, size_t count_before, bool was_added) {
    sv_array *points = &last_line(pen)->points;
    if (!was_added) {
        pen->status = sv_fail_out_of_memory(pen->shape->error);
    } else if (points->count - count_before > *pen->points_left) {
        pen->status = SV_TOO_LARGE;
    } else {
        *pen->points_left -= points->count - count_before;
        pen->at = ((sv_drawn_point *)points->items)[points->count - 1].at;
    }
}

/* The points to add a segment to, or NULL after a failure. */
static sv_array *begin_segment(pen *pen) {
    if (pen->status == SV_OK && !pen->is_down) {
        sv_polyline line = {.name = pen->shape->name};
        if (!array_push(pen->lines, &line, sizeof line)) {
            pen->status = sv_fail_out_of_memory(pen->shape->error);
            return NULL;
        }
        pen->is_down = true;
        end_segment(pen, 0, sv_ring_add_point(&last_line(pen)->points, pen->at));
    }
    return pen->status == SV_OK ? &last_line(pen)->points : NULL;
}

static void move_to(pen *pen, sv_vec2 point) {
    pen->is_down = false;
    pen->at = pen->start = point;
}

static void close_line(pen *pen) {
    if (pen->is_down) {
        last_line(pen)->is_closed = true;
    }
    move_to(pen, pen->start);
}

static void line_to(pen *pen, sv_vec2 end) {
    sv_array *points = begin_segment(pen);
    if (points != NULL) {
        size_t count = points->count;
        end_segment(pen, count, sv_ring_add_point(points, end));
    }
}

static void cubic_to(pen *pen, sv_vec2 first, sv_vec2 second, sv_vec2 end) {
    sv_array *points = begin_segment(pen);
    if (points != NULL) {
        size_t count = points->count;
        end_segment(pen, count, sv_ring_add_cubic(points, pen->at, first, second, end));
    }
    pen->control = second;
}

static void quadratic_to(pen *pen, sv_vec2 control, sv_vec2 end) {
    sv_array *points = begin_segment(pen);
    if (points != NULL) {
        size_t count = points->count;
        end_segment(pen, count, sv_ring_add_quadratic(points, pen->at, control, end));
    }
    pen->control = control;
}

static void arc_to(pen *pen, sv_endpoint_arc arc) {
    sv_array *points = begin_segment(pen);
    if (points != NULL) {
        size_t count = points->count;
        arc.start = pen->at;
        end_segment(pen, count, sv_ring_add_endpoint_arc(points, &arc));
    }
}

static sv_vec2 mirrored_control(const pen *pen, int command, int short_command) {
    if (pen->previous != command && pen->previous != short_command) {
        return pen->at;
    }
    return (sv_vec2){2 * pen->at.x - pen->control.x, 2 * pen->at.y - pen->control.y};
}

/* A letter for each argument: a coordinate x or y, another number n, or a flag f. */
static const char *arguments_of(int command) {
    static const char *const ARGUMENTS['z' + 1] = {
        ['m'] = "xy",   ['l'] = "xy",   ['h'] = "x",  ['v'] = "y",       ['c'] = "xyxyxy",
        ['s'] = "xyxy", ['q'] = "xyxy", ['t'] = "xy", ['a'] = "nnnffxy", ['z'] = "",
    };
    return command >= 'a' && command <= 'z' ? ARGUMENTS[command] : NULL;
}

static bool read_arguments(sv_span *data, const char *kinds, sv_vec2 origin, double *values) {
    for (size_t i = 0; kinds[i] != '\0'; i++) {
        if (kinds[i] == 'f') {
            /* A flag is one digit, and needs no separator after it. */
            if (!sv_svg_skip_separators(data) || (*data->start != '0' && *data->start != '1')) {
                return false;
            }
            values[i] = *data->start - '0';
            *data = span_between(data->start + 1, span_end(*data));
        } else if (!sv_svg_read_number(data, &values[i])) {
            return false;
        }
        values[i] += kinds[i] == 'x' ? origin.x : 0;
        values[i] += kinds[i] == 'y' ? origin.y : 0;
    }
    return true;
}

static void draw_command(pen *pen, int command, const double values[MAX_ARGUMENTS]) {
    sv_vec2 first = {values[0], values[1]};
    sv_vec2 second = {values[2], values[3]};
    if (command == 'm') {
        move_to(pen, first);
    } else if (command == 'l') {
        line_to(pen, first);
    } else if (command == 'h') {
        line_to(pen, (sv_vec2){values[0], pen->at.y});
    } else if (command == 'v') {
        line_to(pen, (sv_vec2){pen->at.x, values[0]});
    } else if (command == 'c') {
        cubic_to(pen, first, second, (sv_vec2){values[4], values[5]});
    } else if (command == 's') {
        cubic_to(pen, mirrored_control(pen, 'c', 's'), first, second);
    } else if (command == 'q') {
        quadratic_to(pen, first, second);
    } else if (command == 't') {
        quadratic_to(pen, mirrored_control(pen, 'q', 't'), first);
    } else if (command == 'a') {
        arc_to(pen, (sv_endpoint_arc){.end = {values[5], values[6]},
                                      .radii = first,
                                      .rotation = values[2] * SVG_HALF_TURN / 180,
                                      .is_large = values[3] != 0,
                                      .angle_rises = values[4] != 0});
    } else {
        close_line(pen);
    }
    pen->previous = command;
}

/* `letter` is the command for numbers that have none, or 0. A browser draws a path up to its first
 * fault, but part of an outline would be a wrong piece. */
static void draw_commands(pen *pen, const char *attribute, char letter) {
    const svg_instance *shape = pen->shape;
    sv_span data = span_of(sv_svg_attribute(shape->document, shape->element, attribute));
    if (span_is_keyword(data, "none")) {
        return;
    }
    while (pen->status == SV_OK && sv_svg_skip_separators(&data)) {
        sv_span rest = data;
        if (ascii_is_letter(*data.start)) {
            letter = *data.start;
            data = span_between(data.start + 1, span_end(data));
        }
        int command = ascii_lower(letter);
        const char *kinds = pen->previous != 0 || command == 'm' ? arguments_of(command) : NULL;
        sv_vec2 origin = command == letter ? pen->at : (sv_vec2){0, 0};
        double values[MAX_ARGUMENTS] = {0};
        if (kinds == NULL || !read_arguments(&data, kinds, origin, values)) {
            pen->status = sv_svg_fail(shape->error, shape->element->line,
                                      "the path of \"%s\" cannot be read from \"%s\"", shape->name,
                                      sv_quote_of(rest).text);
            return;
        }
        draw_command(pen, command, values);
        if (command == 'm') {
            letter = letter == 'm' ? 'l' : 'L';
        } else if (command == 'z') {
            letter = 0;
        }
    }
}

static void read_pair(pen *pen, const char *x, const char *y, sv_vec2 *value) {
    if (pen->status == SV_OK) {
        pen->status = sv_svg_lengths(pen->shape, x, y, value);
    }
}

/* A radius that is not given is the other one. */
static sv_vec2 read_radii(pen *pen) {
    sv_vec2 radii = {-1, -1};
    read_pair(pen, "rx", "ry", &radii);
    return (sv_vec2){fmax(radii.x < 0 ? radii.y : radii.x, 0),
                     fmax(radii.y < 0 ? radii.x : radii.y, 0)};
}

static void draw_rounded_box(pen *pen, sv_vec2 min, sv_vec2 size, sv_vec2 radii) {
    if (size.x <= 0 || size.y <= 0) {
        return;
    }
    bool is_rounded = radii.x > 0 && radii.y > 0;
    radii = is_rounded ? (sv_vec2){fmin(radii.x, size.x / 2), fmin(radii.y, size.y / 2)}
                       : (sv_vec2){0, 0};
    sv_vec2 max = {min.x + size.x, min.y + size.y};
    const sv_vec2 sides[4][2] = {
        {{min.x + radii.x, min.y}, {max.x - radii.x, min.y}},
        {{max.x, min.y + radii.y}, {max.x, max.y - radii.y}},
        {{max.x - radii.x, max.y}, {min.x + radii.x, max.y}},
        {{min.x, max.y - radii.y}, {min.x, min.y + radii.y}},
    };
    move_to(pen, sides[0][0]);
    for (int i = 0; i < 4; i++) {
        line_to(pen, sides[i][1]);
        if (is_rounded) {
            arc_to(pen, (sv_endpoint_arc){
                            .end = sides[(i + 1) % 4][0], .radii = radii, .angle_rises = true});
        }
    }
    close_line(pen);
}

static void draw_rect(pen *pen) {
    sv_vec2 min = {0, 0};
    sv_vec2 size = {0, 0};
    read_pair(pen, "x", "y", &min);
    read_pair(pen, "width", "height", &size);
    draw_rounded_box(pen, min, size, read_radii(pen));
}

static void draw_ellipse(pen *pen) {
    sv_vec2 radii = {0, 0};
    if (pen->shape->element->kind == SVG_CIRCLE) {
        double whole = hypot(pen->shape->viewport.x, pen->shape->viewport.y) / sqrt(2);
        pen->status = read_length(pen->shape, "r", whole, &radii.x);
        radii.y = radii.x;
    } else {
        radii = read_radii(pen);
    }
    sv_vec2 centre = {0, 0};
    read_pair(pen, "cx", "cy", &centre);
    draw_rounded_box(pen, (sv_vec2){centre.x - radii.x, centre.y - radii.y},
                     (sv_vec2){2 * radii.x, 2 * radii.y}, radii);
}

static void draw_line(pen *pen) {
    sv_vec2 end = {0, 0};
    read_pair(pen, "x1", "y1", &pen->at);
    read_pair(pen, "x2", "y2", &end);
    line_to(pen, end);
}

sv_status sv_svg_trace_shape(const svg_instance *shape, size_t *points_left, sv_array *lines) {
    pen pen = {.shape = shape, .lines = lines};
    pen.points_left = points_left;
    svg_kind kind = shape->element->kind;
    if (kind == SVG_PATH) {
        draw_commands(&pen, "d", 0);
    } else if (kind == SVG_RECT) {
        draw_rect(&pen);
    } else if (kind == SVG_CIRCLE || kind == SVG_ELLIPSE) {
        draw_ellipse(&pen);
    } else if (kind == SVG_LINE) {
        draw_line(&pen);
    } else {
        draw_commands(&pen, "points", 'M');
        if (kind == SVG_POLYGON) {
            close_line(&pen);
        }
    }
    return pen.status;
}
