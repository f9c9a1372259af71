#include "formats/patterns/svg/svg_values.h"

#include <math.h>

enum {
    MAX_ARGUMENTS = 6
};

static const struct {
    const char *name;
    double pixels;
    bool is_physical;
} UNITS[] = {
    {"", 1, false},          {"px", 1, false},        {"em", 16, false},       {"ex", 8, false},
    {"mm", 96 / 25.4, true}, {"cm", 96 / 2.54, true}, {"q", 96 / 101.6, true}, {"in", 96, true},
    {"pt", 96.0 / 72, true}, {"pc", 16, true},
};

static void advance(sv_span *text, size_t size) {
    *text = span_between(text->start + size, span_end(*text));
}

bool sv_svg_skip_separators(sv_span *text) {
    while (text->size > 0 && ((unsigned char)*text->start <= ' ' || *text->start == ',')) {
        advance(text, 1);
    }
    return text->size > 0;
}

bool sv_svg_read_number(sv_span *text, double *value) {
    sv_svg_skip_separators(text);
    size_t size = sv_double_from_text(*text, value);
    if (size == 0 || !isfinite(*value)) {
        return false;
    }
    advance(text, size);
    return true;
}

static sv_span read_word(sv_span *text) {
    sv_svg_skip_separators(text);
    const char *start = text->start;
    while (text->size > 0 && (ascii_is_letter(*text->start) || *text->start == '%')) {
        advance(text, 1);
    }
    return span_between(start, text->start);
}

static bool read_symbol(sv_span *text, char symbol) {
    if (!sv_svg_skip_separators(text) || *text->start != symbol) {
        return false;
    }
    advance(text, 1);
    return true;
}

bool sv_svg_parse_length(sv_span text, svg_length *length) {
    double value = 0;
    if (!sv_svg_read_number(&text, &value)) {
        return false;
    }
    sv_span unit = read_word(&text);
    if (sv_svg_skip_separators(&text)) {
        return false;
    }
    if (span_is_keyword(unit, "%")) {
        *length = (svg_length){.value = value / 100, .is_share = true};
        return true;
    }
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++) {
        if (span_is_keyword(unit, UNITS[i].name)) {
            *length = (svg_length){value * UNITS[i].pixels, .is_physical = UNITS[i].is_physical};
            return isfinite(length->value);
        }
    }
    return false;
}

static sv_vec2 apply_to_direction(svg_matrix matrix, sv_vec2 direction) {
    return (sv_vec2){matrix.x_axis.x * direction.x + matrix.y_axis.x * direction.y,
                     matrix.x_axis.y * direction.x + matrix.y_axis.y * direction.y};
}

sv_vec2 sv_svg_apply(svg_matrix matrix, sv_vec2 point) {
    sv_vec2 turned = apply_to_direction(matrix, point);
    return (sv_vec2){turned.x + matrix.origin.x, turned.y + matrix.origin.y};
}

svg_matrix sv_svg_multiply(svg_matrix outer, svg_matrix inner) {
    return (svg_matrix){apply_to_direction(outer, inner.x_axis),
                        apply_to_direction(outer, inner.y_axis), sv_svg_apply(outer, inner.origin)};
}

/* Arguments that are not given are 0. */
static bool make_transform(sv_span name, const double *values, int count, svg_matrix *matrix) {
    double angle = values[0] * SVG_HALF_TURN / 180;
    *matrix = svg_translation((sv_vec2){0, 0});
    if (span_is_keyword(name, "matrix") && count == 6) {
        *matrix =
            (svg_matrix){{values[0], values[1]}, {values[2], values[3]}, {values[4], values[5]}};
    } else if (span_is_keyword(name, "translate") && count <= 2) {
        matrix->origin = (sv_vec2){values[0], values[1]};
    } else if (span_is_keyword(name, "scale") && count <= 2) {
        matrix->x_axis.x = values[0];
        matrix->y_axis.y = values[count - 1];
    } else if (span_is_keyword(name, "rotate") && (count == 1 || count == 3)) {
        svg_matrix turn = {
            {cos(angle), sin(angle)}, {-sin(angle), cos(angle)}, {values[1], values[2]}};
        *matrix = sv_svg_multiply(turn, svg_translation((sv_vec2){-values[1], -values[2]}));
    } else if (span_is_keyword(name, "skewx") && count == 1) {
        matrix->y_axis.x = tan(angle);
    } else if (span_is_keyword(name, "skewy") && count == 1) {
        matrix->x_axis.y = tan(angle);
    } else {
        return false;
    }
    return true;
}

bool sv_svg_parse_transform(sv_span text, svg_matrix *matrix) {
    while (sv_svg_skip_separators(&text)) {
        sv_span name = read_word(&text);
        if (span_is_keyword(name, "none")) {
            continue;
        }
        if (!read_symbol(&text, '(')) {
            return false;
        }
        double values[MAX_ARGUMENTS] = {0};
        int count = 0;
        while (count < MAX_ARGUMENTS && sv_svg_read_number(&text, &values[count])) {
            count++;
        }
        svg_matrix step;
        if (count == 0 || !read_symbol(&text, ')') || !make_transform(name, values, count, &step)) {
            return false;
        }
        *matrix = sv_svg_multiply(*matrix, step);
    }
    return true;
}

bool sv_svg_parse_view_box(sv_span text, svg_box *box) {
    return sv_svg_read_number(&text, &box->origin.x) && sv_svg_read_number(&text, &box->origin.y) &&
           sv_svg_read_number(&text, &box->size.x) && sv_svg_read_number(&text, &box->size.y) &&
           !sv_svg_skip_separators(&text) && box->size.x > 0 && box->size.y > 0;
}

static double alignment(const char *aspect, const char *at_start, const char *at_end) {
    if (strstr(aspect, at_start) != NULL) {
        return 0;
    }
    return strstr(aspect, at_end) != NULL ? 1 : 0.5;
}

svg_matrix sv_svg_fit(svg_box view, svg_box port, const char *aspect) {
    sv_vec2 scale = {port.size.x / view.size.x, port.size.y / view.size.y};
    if (strstr(aspect, "none") == NULL) {
        bool covers = strstr(aspect, "slice") != NULL;
        scale.x = scale.y = covers ? fmax(scale.x, scale.y) : fmin(scale.x, scale.y);
    }
    sv_vec2 margin = {(port.size.x - view.size.x * scale.x) * alignment(aspect, "xMin", "xMax"),
                      (port.size.y - view.size.y * scale.y) * alignment(aspect, "YMin", "YMax")};
    sv_vec2 origin = {port.origin.x + margin.x - view.origin.x * scale.x,
                      port.origin.y + margin.y - view.origin.y * scale.y};
    return (svg_matrix){{scale.x, 0}, {0, scale.y}, origin};
}
