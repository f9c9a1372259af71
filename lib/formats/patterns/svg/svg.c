/* The SVG reader. svg_document.c parses the XML, svg_scene.c turns it into polylines, and here
 * those become pieces: FreeSewing's parts if there are any, or else the outermost outlines. */
#include "formats/patterns/joining.h"
#include "formats/patterns/nesting.h"
#include "formats/patterns/svg/svg_freesewing.h"
#include "geometry/base/fail.h"

#include <math.h>

enum {
    MAX_REPEATED_POINTS = 8
};

static const double CORNER_COSINE = 0.94; /* of a turn by 20 degrees */
static const double ROUNDING = 1e-4;      /* of a line's size: what writing few digits may cost */
static const double FRAME_SIDE = 0.9;     /* of the page's */
static const double FRAMED_AREA = 0.002;  /* of a frame: the least that counts as a piece in it */

static sv_vec2 size_of(const sv_array *line) {
    const sv_drawn_point *points = line->items;
    sv_vec2 min = {INFINITY, INFINITY};
    sv_vec2 max = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < line->count; i++) {
        min = (sv_vec2){fmin(min.x, points[i].at.x), fmin(min.y, points[i].at.y)};
        max = (sv_vec2){fmax(max.x, points[i].at.x), fmax(max.y, points[i].at.y)};
    }
    return line->count > 0 ? (sv_vec2){max.x - min.x, max.y - min.y} : (sv_vec2){0, 0};
}

/* The unit vector to the next point that is not a repeat, `step` indices at a time, or zero. */
static sv_vec2 direction_from(const sv_array *ring, size_t index, size_t step, double tolerance) {
    const sv_drawn_point *points = ring->items;
    sv_vec2 start = points[index].at;
    for (int i = 0; i < MAX_REPEATED_POINTS; i++) {
        index = (index + step) % ring->count;
        sv_vec2 offset = {points[index].at.x - start.x, points[index].at.y - start.y};
        double length = hypot(offset.x, offset.y);
        if (length > tolerance) {
            return (sv_vec2){offset.x / length, offset.y / length};
        }
    }
    return (sv_vec2){0, 0};
}

/* Marks the corners. Curves are so fine that only a joint of two segments turns this much. */
static void finish_ring(sv_array *ring) {
    sv_drawn_point *points = ring->items;
    sv_vec2 size = size_of(ring);
    double tolerance = ROUNDING * hypot(size.x, size.y);
    /* Rounded relative coordinates can overshoot the start, and the ring would cross itself. */
    while (ring->count > 3 && hypot(points[ring->count - 1].at.x - points[0].at.x,
                                    points[ring->count - 1].at.y - points[0].at.y) <= tolerance) {
        ring->count--;
    }
    for (size_t i = 0; i < ring->count; i++) {
        sv_vec2 back = direction_from(ring, i, ring->count - 1, tolerance);
        sv_vec2 onwards = direction_from(ring, i, 1, tolerance);
        bool is_known = hypot(back.x, back.y) > 0 && hypot(onwards.x, onwards.y) > 0;
        points[i].is_corner =
            is_known && -(back.x * onwards.x + back.y * onwards.y) < CORNER_COSINE;
    }
}

static int hexadecimal_digit(char c) {
    static const char DIGITS[] = "0123456789ABCDEF";
    const char *found = c != '\0' ? strchr(DIGITS, c) : NULL;
    return found != NULL ? (int)(found - DIGITS) : -1;
}

/* Illustrator writes a character that an id cannot have as "_x28_". */
static void unescape_name(char *name) {
    char *out = name;
    while (*name != '\0') {
        int high = name[0] == '_' && name[1] == 'x' ? hexadecimal_digit(name[2]) : -1;
        int low = high >= 2 && high < 8 ? hexadecimal_digit(name[3]) : -1;
        if (low >= 0 && name[4] == '_') {
            *out++ = (char)(high * 16 + low);
            name += 5;
        } else {
            *out++ = *name++;
        }
    }
    *out = '\0';
}

static void finish_piece(sv_drawn_piece *piece) {
    unescape_name(piece->name);
    finish_ring(&piece->outline);
    for (size_t i = 0; i < piece->holes.count; i++) {
        finish_ring((sv_array *)piece->holes.items + i);
    }
}

static bool fills_page(const svg_scene *scene, const sv_polyline *line) {
    sv_vec2 size = size_of(&line->points);
    return scene->page.x > 0 && scene->page.y > 0 && size.x >= FRAME_SIDE * scene->page.x &&
           size.y >= FRAME_SIDE * scene->page.y &&
           sv_ring_area(&line->points) > 0.99 * size.x * size.y;
}

/* A rectangle that fills the page is a background or a frame if anything that could be a piece is
 * drawn besides it. Otherwise the page was fitted to a rectangular piece. */
static bool has_frames(const svg_scene *scene) {
    const sv_polyline *lines = scene->lines.items;
    uint32_t frame_group = 0;
    for (size_t i = 0; i < scene->lines.count; i++) {
        frame_group = fills_page(scene, &lines[i]) ? lines[i].group : frame_group;
    }
    bool has_piece = false;
    for (size_t i = 0; frame_group != 0 && i < scene->lines.count; i++) {
        if (fills_page(scene, &lines[i])) {
            continue;
        }
        if (lines[i].group == frame_group) {
            return false; /* it has a hole */
        }
        has_piece |= sv_ring_area(&lines[i].points) >= FRAMED_AREA * scene->page.x * scene->page.y;
    }
    return has_piece;
}

static bool remove_frames(svg_scene *scene, sv_drawing *drawing) {
    const char *name = NULL;
    for (size_t i = 0; i < scene->lines.count; i++) {
        sv_polyline *line = (sv_polyline *)scene->lines.items + i;
        if (fills_page(scene, line)) {
            name = line->name;
            line->points.count = 0;
        }
    }
    return sv_drawing_warn(drawing, "frame_left_out",
                           "the rectangle \"%s\" fills the page, and was left out as a background "
                           "or frame; if it is a piece, make the page larger",
                           name);
}

/* A frame that is kept holds only small outlines, which would otherwise vanish into its marks. */
static bool warn_of_kept_frame(const svg_scene *scene, sv_drawing *drawing) {
    const sv_polyline *lines = scene->lines.items;
    const sv_polyline *frame = NULL;
    for (size_t i = 0; i < scene->lines.count; i++) {
        frame = fills_page(scene, &lines[i]) ? &lines[i] : frame;
    }
    for (size_t i = 0; frame != NULL && i < scene->lines.count; i++) {
        if (lines[i].is_closed && lines[i].group != frame->group && !fills_page(scene, &lines[i])) {
            return sv_drawing_warn(drawing, "piece_fills_page",
                                   "the rectangle \"%s\" fills the page, and was read as a piece; "
                                   "if it is a background or frame, delete it",
                                   frame->name);
        }
    }
    return true;
}

static sv_status add_outlines(const sv_drawing_request *request, svg_scene *scene,
                              sv_drawing *drawing, sv_error *error) {
    sv_status status = sv_join_polylines(&scene->lines, scene->metres, request->job, error);
    if (status != SV_OK) {
        return status;
    }
    if (!(has_frames(scene) ? remove_frames(scene, drawing) : warn_of_kept_frame(scene, drawing))) {
        return sv_fail_out_of_memory(error);
    }
    return sv_nest_polylines(scene->lines.items, scene->lines.count, request->job, drawing, error);
}

sv_status sv_svg_read(const sv_drawing_request *request, sv_drawing *drawing, sv_error *error) {
    svg_document document = {0};
    svg_scene scene = {0};
    sv_status status = sv_svg_parse(request, &document, error);
    if (status == SV_OK) {
        status = sv_svg_draw(request, &document, &scene, drawing, error);
    }
    if (status == SV_OK) {
        drawing->metres = scene.metres;
        status = scene.parts.count > 0
                     ? sv_svg_add_parts(request, &document, &scene, drawing, error)
                     : add_outlines(request, &scene, drawing, error);
    }
    for (size_t i = 0; status == SV_OK && i < drawing->pieces.count; i++) {
        finish_piece((sv_drawn_piece *)drawing->pieces.items + i);
    }
    sv_svg_scene_free(&scene);
    sv_svg_document_free(&document);
    return status;
}
