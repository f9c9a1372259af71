/* Measuring a drape, and saying what is wrong with it. */
#include "geometry/drape/report.h"

#include "geometry/base/sets.h"

/* A panel is too tight when this share of its cloth is stretched by more than the limit. */
static const double TIGHT_SHARE = 0.25;
static const double TIGHT_STRAIN = 0.15;

/* The limit rises by the fabric's stretch under this share of the load that defines it. */
static const double WEARABLE_LOAD = 0.3;

static const double SLIPPED_DISTANCE = 0.25; /* metres, by which the top of a panel came down */
static const double RISEN_DISTANCE = 0.05; /* by which its bottom ended above where its top began */
static const double TOUCHING_DISTANCE = 0.02;

/* An edge that is stretched by this much may have been pulled through a limb. */
static const double SUSPECT_STRAIN = 1;

/* A sleeve lies beside its arm when it touches the arm this much more with its outside. */
static const double WRONG_SIDE_RATIO = 3;

enum {
    STEPS_PER_CLEARANCE = 64, /* of the job, for a search and several rays */
    CLEARANCES_PER_BATCH = 512,
};

typedef struct panel_figures {
    double area;
    double tight_area;
    double tight_strain;
    bool enters_body;
    uint32_t
        touches[2]; /* triangles that rest on the body with their backs, and with their fronts */
    uint32_t sleeve_triangles, triangles;
    double arm_distance; /* of a sleeve */
    bool is_off;
} panel_figures;

/* One connected piece of the garment. */
typedef struct piece_figures {
    double top_as_placed, top;
    double bottom;
    bool is_started;
    bool is_held;
} piece_figures;

sv_drape_warning *sv_drape_warn(sv_drape *drape, const char *code, const char *format, ...) {
    sv_drape_warning *warning = &drape->warnings[drape->warning_count++];
    warning->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning->detail, sizeof warning->detail, format, arguments);
    va_end(arguments);
    return warning;
}

static int compare_strains(const void *a, const void *b) {
    return compare_numbers(*(const double *)a, *(const double *)b);
}

static bool measure_strains(sv_drape *drape, const sv_cut_panels *cut, panel_figures *panels,
                            sv_job *job) {
    const sv_mesh_data *data = &drape->sewn.data;
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        sv_corners corners = corners_of(data->vertices, data->triangles[t]);
        sv_vec3 lengths = drape->sewn.rest_lengths[t];
        const double rests[3] = {lengths.x, lengths.y, lengths.z};
        double stretch = 0;
        for (int i = 0; i < 3; i++) {
            double length = vec3_distance(corners.at[i], corners.at[(i + 1) % 3]);
            double strain = rests[i] > 0 ? length / rests[i] - 1 : 0;
            drape->sorted_edge_strains[drape->edge_count++] = fabs(strain);
            drape->strains[t] = larger(drape->strains[t], fabs(strain));
            stretch = larger(stretch, strain);
        }
        sv_corners rest = corners_of(cut->points, cut->triangles[t]);
        panel_figures *panel = &panels[cut->panels[cut->triangles[t].v[0]]];
        double area = length_of(area_vector(&rest));
        panel->area += area;
        panel->tight_area += stretch > panel->tight_strain ? area : 0;
    }
    return sv_job_sort(job, drape->sorted_edge_strains, drape->edge_count, sizeof(double),
                       compare_strains);
}

/* The vertices from `first` to below `end`, which a team measures between two reports. */
typedef struct clearance_batch {
    sv_drape *drape;
    sv_simulation *simulation;
    uint32_t first, end;
} clearance_batch;

static void measure_some_clearances(void *context, uint32_t task) {
    const clearance_batch *batch = context;
    const sv_simulation *simulation = batch->simulation;
    uint32_t count = batch->end - batch->first;
    uint32_t end = batch->first + share_start(count, MOST_TASKS, task + 1);
    for (uint32_t v = batch->first + share_start(count, MOST_TASKS, task); v < end; v++) {
        sv_vec3 point = simulation->sheet.position[v];
        sv_nearest nearest = sv_body_find_nearest(simulation->body, point, INFINITY, true);
        double side = sv_body_holds(simulation->body, point) ? -1 : 1;
        batch->drape->clearances[v] =
            side * sqrt(nearest.squared_distance) / simulation->frame.metres;
        batch->drape->body_normals[v] = vec3_scale(vec3_sub(point, nearest.point), side);
    }
}

static bool measure_batch(void *context) {
    clearance_batch *batch = context;
    sv_team_run(&batch->simulation->team, MOST_TASKS, measure_some_clearances, batch);
    return true;
}

static bool measure_clearances(sv_drape *drape, sv_simulation *simulation) {
    const sv_sheet *sheet = &simulation->sheet;
    clearance_batch batch = {drape, simulation, 0, 0};
    for (; batch.first < sheet->count; batch.first = batch.end) {
        batch.end = lower_of(batch.first + CLEARANCES_PER_BATCH, sheet->count);
        sv_team_gather(&simulation->team, measure_batch, &batch);
        if (!job_advance(simulation->job, (uint64_t)STEPS_PER_CLEARANCE * CLEARANCES_PER_BATCH)) {
            return false;
        }
    }
    for (uint32_t v = 0; v < sheet->count; v++) {
        drape->inside_body += drape->clearances[v] < 0 && sheet->traits[v].weight > 0;
    }
    return true;
}

static void find_pieces(const sv_sheet *sheet, uint32_t *parents) {
    for (uint32_t v = 0; v < sheet->count; v++) {
        parents[v] = v;
    }
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        sets_join(parents, sheet->triangles[t].v[0], sheet->triangles[t].v[1]);
        sets_join(parents, sheet->triangles[t].v[0], sheet->triangles[t].v[2]);
    }
    sets_flatten(parents, sheet->count);
}

/* Cloth that is placed above the body may fall as far as the body's top without sliding. */
static bool has_slid(const piece_figures *piece, const sv_body *body) {
    return piece->top < smaller(piece->top_as_placed, body->top) - SLIPPED_DISTANCE ||
           piece->bottom > piece->top_as_placed + RISEN_DISTANCE;
}

/* A piece is off when nothing holds it, or when it has slid far down the body or up it. */
static void mark_panels_off(const sv_drape *drape, const sv_simulation *simulation,
                            const uint32_t *parents, piece_figures *pieces, panel_figures *panels) {
    const sv_cut_panels *cut = &simulation->cut;
    for (uint32_t point = 0; point < cut->point_count; point++) {
        uint32_t v = cut->numbers[point];
        piece_figures *piece = &pieces[parents[v]];
        double placed = vec3_dot(cut->starts[point], simulation->frame.up);
        double height = vec3_dot(simulation->sheet.position[v], simulation->frame.up);
        piece->top_as_placed = piece->is_started ? larger(piece->top_as_placed, placed) : placed;
        piece->top = piece->is_started ? larger(piece->top, height) : height;
        piece->bottom = piece->is_started ? smaller(piece->bottom, height) : height;
        piece->is_started = true;
        piece->is_held |= simulation->holds != NULL && simulation->holds[v] != HOLD_NOTHING;
        piece->is_held |= drape->clearances != NULL &&
                          drape->clearances[v] * simulation->frame.metres < TOUCHING_DISTANCE;
    }
    for (uint32_t t = 0; t < cut->triangle_count; t++) {
        uint32_t point = cut->triangles[t].v[0];
        const piece_figures *piece = &pieces[parents[cut->numbers[point]]];
        bool has_slipped = drape->clearances != NULL && has_slid(piece, simulation->body);
        panels[cut->panels[point]].is_off |= !piece->is_held || has_slipped;
    }
}

static sv_vec3 offset_from_arm(const sv_body *body, sv_vec3 point) {
    sv_nearest nearest = {.squared_distance = INFINITY};
    sv_box_tree_find_nearest(&body->arms, point, &nearest);
    return vec3_sub(point, nearest.point);
}

static void note_contacts(const sv_drape *drape, const sv_simulation *simulation,
                          panel_figures *panels) {
    const sv_sheet *sheet = &simulation->sheet;
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        panel_figures *panel = &panels[simulation->cut.panels[simulation->cut.triangles[t].v[0]]];
        sv_corners corners = corners_of(sheet->position, sheet->triangles[t]);
        for (int i = 0; i < 3; i++) {
            panel->enters_body |=
                drape->clearances[sheet->triangles[t].v[i]] < 0 ||
                (drape->strains[t] > SUSPECT_STRAIN &&
                 sv_body_blocks(simulation->body, corners.at[i], corners.at[(i + 1) % 3], true));
        }
        uint32_t first = sheet->triangles[t].v[0];
        panel->triangles++;
        panel->sleeve_triangles += simulation->roles[first].is_sleeve;
        if (simulation->roles[first].is_sleeve) {
            double distance = length_of(offset_from_arm(simulation->body, corners.at[0]));
            panel->arm_distance = smaller(panel->arm_distance, distance);
        } else if (drape->clearances[first] * simulation->frame.metres < 2 * BODY_GAP) {
            panel->touches[vec3_dot(area_vector(&corners), drape->body_normals[first]) < 0]++;
        }
    }
}

/* A sleeve need not touch its arm, so the part of it that comes nearest counts as touching. */
static void note_sleeve_contacts(const sv_simulation *simulation, panel_figures *panels) {
    const sv_sheet *sheet = &simulation->sheet;
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        if (!simulation->roles[sheet->triangles[t].v[0]].is_sleeve) {
            continue;
        }
        panel_figures *panel = &panels[simulation->cut.panels[simulation->cut.triangles[t].v[0]]];
        sv_corners corners = corners_of(sheet->position, sheet->triangles[t]);
        sv_vec3 offset = offset_from_arm(simulation->body, corners.at[0]);
        if (length_of(offset) < panel->arm_distance + BODY_GAP) {
            panel->touches[vec3_dot(area_vector(&corners), offset) < 0]++;
        }
    }
}

static bool is_sleeve(const panel_figures *panel) {
    return 2 * panel->sleeve_triangles > panel->triangles;
}

/* The garment's inside is the side with which its other panels touch the body most. */
static void mark_empty_sleeves(panel_figures *panels, uint32_t count) {
    int64_t balance = 0;
    for (uint32_t p = 0; p < count; p++) {
        balance += is_sleeve(&panels[p]) ? 0 : (int64_t)panels[p].touches[1] - panels[p].touches[0];
    }
    int inside = balance > 0;
    for (panel_figures *panel = panels; panel < panels + count; panel++) {
        panel->is_off |= is_sleeve(panel) &&
                         panel->touches[1 - inside] > WRONG_SIDE_RATIO * panel->touches[inside];
    }
}

static bool is_tight(const panel_figures *panel) {
    return panel->tight_area > TIGHT_SHARE * panel->area || panel->enters_body;
}

static bool is_off(const panel_figures *panel) {
    return panel->is_off;
}

/* The first few names, quoted, and how many more there are. */
static void list_names(const sv_garment *garment, const uint32_t *panels, uint32_t count,
                       char *text, size_t size) {
    enum {
        ROOM_FOR_ENDING = 32
    };
    size_t length = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = garment->panel_names != NULL ? garment->panel_names[panels[i]] : "panel";
        if (length + strlen(name) + ROOM_FOR_ENDING >= size) {
            snprintf(text + length, size - length, i > 0 ? " and %u more" : "%u panels",
                     (unsigned)(count - i));
            return;
        }
        length +=
            (size_t)snprintf(text + length, size - length, "%s\"%s\"", i > 0 ? ", " : "", name);
    }
}

typedef struct panel_warning {
    const char *code;
    bool (*applies)(const panel_figures *panel);
    const char *before, *after; /* the panels' names */
} panel_warning;

static const panel_warning PANEL_WARNINGS[] = {
    {"too_tight", is_tight, "the cloth is overstretched or pressed into the body in",
     "choose a larger size or a fabric with more stretch, and check that no seam closes through a "
     "limb"},
    {"fell_off", is_off, "the garment is not held up by the body, or hangs beside its limb, at",
     "place the panels round the body, sew the seams that hold them, or pin an edge"},
};

static bool warn_of_panels(sv_drape *drape, const sv_garment *garment, const panel_figures *figures,
                           const panel_warning *kind) {
    uint32_t *panels = pool_take(&drape->pool, garment->panel_count, sizeof *panels);
    uint32_t count = 0;
    for (uint32_t p = 0; panels != NULL && p < garment->panel_count; p++) {
        if (kind->applies(&figures[p])) {
            panels[count++] = p;
        }
    }
    if (count > 0) {
        char names[400];
        list_names(garment, panels, count, names, sizeof names);
        sv_drape_warning *warning =
            sv_drape_warn(drape, kind->code, "%s %s; %s", kind->before, names, kind->after);
        warning->panels = panels;
        warning->panel_count = count;
    }
    return panels != NULL;
}

static void warn_of_state(sv_drape *drape, const sv_simulation *simulation) {
    if (drape->self_crossings > 0) {
        sv_drape_warn(drape, "tangled",
                      "the cloth passes through itself at %u edges; check for a twisted seam, and "
                      "for panels that overlap or face inwards as placed",
                      (unsigned)drape->self_crossings);
    }
    if (!drape->is_settled && !simulation->fell) {
        sv_drape_warn(
            drape, "not_settled",
            "the cloth was still moving at the end; it may be sliding off, or be squeezed");
    }
}

static bool judge_panels(sv_drape *drape, sv_simulation *simulation, const sv_garment *garment,
                         panel_figures *panels) {
    const sv_cut_panels *cut = &simulation->cut;
    uint32_t *parents = pool_take(&simulation->pool, cut->welded_count, sizeof *parents);
    piece_figures *pieces = pool_take(&simulation->pool, cut->welded_count, sizeof *pieces);
    if (simulation->pool.has_failed) {
        return false;
    }
    if (drape->clearances != NULL || simulation->holds != NULL) {
        find_pieces(&simulation->sheet, parents);
        mark_panels_off(drape, simulation, parents, pieces, panels);
    }
    if (drape->clearances != NULL) {
        note_contacts(drape, simulation, panels);
        note_sleeve_contacts(simulation, panels);
        mark_empty_sleeves(panels, cut->panel_count);
    }
    return warn_of_panels(drape, garment, panels, &PANEL_WARNINGS[0]) &&
           warn_of_panels(drape, garment, panels, &PANEL_WARNINGS[1]);
}

bool sv_drape_measure(sv_drape *drape, sv_simulation *simulation, const sv_garment *garment) {
    const sv_cut_panels *cut = &simulation->cut;
    bool has_body = body_is_present(simulation->body);
    drape->strains = pool_take(&drape->pool, cut->triangle_count, sizeof(double));
    drape->sorted_edge_strains = pool_take(&drape->pool, cut->triangle_count, 3 * sizeof(double));
    drape->clearances =
        has_body ? pool_take(&drape->pool, cut->welded_count, sizeof(double)) : NULL;
    drape->body_normals =
        pool_take(&drape->pool, has_body ? cut->welded_count : 0, sizeof(sv_vec3));
    panel_figures *panels = pool_take(&drape->pool, cut->panel_count, sizeof *panels);
    if (drape->pool.has_failed ||
        !job_begin_stage(simulation->job, SV_PHASE_MEASURING, 1,
                         (uint64_t)STEPS_PER_CLEARANCE * cut->welded_count)) {
        return false;
    }
    for (uint32_t p = 0; p < cut->panel_count; p++) {
        double stretch = sv_drape_options_fabric_of(simulation->options, p).stretch / 100;
        panels[p].arm_distance = INFINITY;
        panels[p].tight_strain = TIGHT_STRAIN + WEARABLE_LOAD * stretch;
    }
    drape->is_settled = simulation->is_settled;
    bool is_measured = measure_strains(drape, cut, panels, simulation->job) &&
                       (!has_body || measure_clearances(drape, simulation)) &&
                       sv_contact_search_count_crossings(&simulation->search, simulation->job,
                                                         &drape->self_crossings) &&
                       judge_panels(drape, simulation, garment, panels);
    warn_of_state(drape, simulation);
    return is_measured;
}

sv_sewn *sv_drape_sewn(sv_drape *drape) {
    return &drape->sewn;
}

const double *sv_drape_strains(const sv_drape *drape) {
    return drape->strains;
}

const double *sv_drape_clearances(const sv_drape *drape) {
    return drape->clearances;
}

double sv_drape_strain_at(const sv_drape *drape, double quantile) {
    double place = (double)drape->edge_count * quantile;
    return drape->sorted_edge_strains[(size_t)clamped(place, 0, (double)drape->edge_count - 1)];
}

bool sv_drape_is_settled(const sv_drape *drape) {
    return drape->is_settled;
}

uint32_t sv_drape_count_inside_body(const sv_drape *drape) {
    return drape->inside_body;
}

uint32_t sv_drape_count_self_crossings(const sv_drape *drape) {
    return drape->self_crossings;
}

uint32_t sv_drape_warning_count(const sv_drape *drape) {
    return drape->warning_count;
}

const char *sv_drape_warning_code(const sv_drape *drape, uint32_t index) {
    return drape->warnings[index].code;
}

const char *sv_drape_warning_detail(const sv_drape *drape, uint32_t index) {
    return drape->warnings[index].detail;
}

const uint32_t *sv_drape_warning_panels(const sv_drape *drape, uint32_t index, uint32_t *count) {
    *count = drape->warnings[index].panel_count;
    return drape->warnings[index].panels;
}
