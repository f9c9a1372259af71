/* The pattern formats, the options, and the order of the steps from a file to a pattern. */
#include "formats/patterns/assembly.h"
#include "formats/text/ascii.h"
#include "geometry/base/arrays.h"
#include "geometry/base/job.h"

#include <math.h>

static const double DEFAULT_SPACING_METRES = 0.02;
static const double READING_SHARE = 0.2; /* of the job's progress */

enum {
    MAX_POINTS = 4000000,
    MAX_PANELS = 10000,
};

typedef struct pattern_reader {
    sv_pattern_format format;
    bool (*detect)(const char *bytes, size_t size);
    sv_status (*read)(const sv_drawing_request *request, sv_drawing *drawing, sv_error *error);
} pattern_reader;

static const pattern_reader READERS[] = {
    {SV_PATTERN_DXF, sv_dxf_detect, sv_dxf_read},
    {SV_PATTERN_SVG, sv_svg_detect, sv_svg_read},
    {SV_PATTERN_GARMENTCODE, sv_garmentcode_detect, sv_garmentcode_read},
};

static const char *const FORMAT_NAMES[] = {
    [SV_PATTERN_UNKNOWN] = "unknown",
    [SV_PATTERN_DXF] = "dxf",
    [SV_PATTERN_SVG] = "svg",
    [SV_PATTERN_GARMENTCODE] = "garmentcode",
};

enum {
    READER_COUNT = sizeof READERS / sizeof *READERS,
    NAME_COUNT = sizeof FORMAT_NAMES / sizeof *FORMAT_NAMES,
};

const char *sv_pattern_format_name(sv_pattern_format format) {
    return FORMAT_NAMES[(size_t)format < NAME_COUNT ? format : SV_PATTERN_UNKNOWN];
}

sv_pattern_format sv_pattern_format_from_name(const char *name) {
    for (size_t i = 0; i < NAME_COUNT; i++) {
        if (span_is_keyword(span_of(name), FORMAT_NAMES[i])) {
            return (sv_pattern_format)i;
        }
    }
    return SV_PATTERN_UNKNOWN;
}

sv_pattern_format sv_pattern_format_detect(const void *bytes, size_t size) {
    for (size_t i = 0; size > 0 && i < READER_COUNT; i++) {
        if (READERS[i].detect(bytes, size)) {
            return READERS[i].format;
        }
    }
    return SV_PATTERN_UNKNOWN;
}

struct sv_pattern_options {
    sv_pattern_format format;
    sv_unit file_unit, unit;
    const char *size;
    bool has_spacing;
    double spacing;
    bool use_cut_line;
    uint32_t max_triangles;
    uint32_t max_panels;
};

static const sv_pattern_options DEFAULT_OPTIONS = {
    .unit = SV_UNIT_CENTIMETRE, .max_triangles = 20000000, .max_panels = MAX_PANELS};

sv_status sv_pattern_options_create(sv_pattern_options **options, sv_error *error) {
    *options = malloc(sizeof **options);
    if (*options == NULL) {
        return sv_fail_out_of_memory(error);
    }
    **options = DEFAULT_OPTIONS;
    return SV_OK;
}

void sv_pattern_options_destroy(sv_pattern_options *options) {
    free(options);
}

void sv_pattern_options_set_format(sv_pattern_options *options, sv_pattern_format format) {
    options->format = format;
}

void sv_pattern_options_set_file_unit(sv_pattern_options *options, sv_unit unit) {
    options->file_unit = unit;
}

void sv_pattern_options_set_unit(sv_pattern_options *options, sv_unit unit) {
    options->unit = unit;
}

void sv_pattern_options_set_size(sv_pattern_options *options, const char *size) {
    options->size = size;
}

void sv_pattern_options_set_spacing(sv_pattern_options *options, double spacing) {
    options->has_spacing = true;
    options->spacing = spacing;
}

void sv_pattern_options_set_cut_line(sv_pattern_options *options, bool use_cut_line) {
    options->use_cut_line = use_cut_line;
}

void sv_pattern_options_set_max_triangles(sv_pattern_options *options, uint32_t count) {
    options->max_triangles = count;
}

void sv_pattern_options_set_max_panels(sv_pattern_options *options, uint32_t count) {
    options->max_panels = lower_of(count, MAX_PANELS);
}

static sv_status apply_options(const sv_pattern_options *options, sv_assembly *assembly) {
    assembly->metres = sv_unit_metres(options->unit);
    if (assembly->metres == 0) {
        return SV_FAIL(assembly->error, SV_INVALID_ARGUMENT,
                       "the pieces' unit must be m, cm, mm or in");
    }
    assembly->spacing =
        options->has_spacing ? options->spacing : DEFAULT_SPACING_METRES / assembly->metres;
    if (!isfinite(assembly->spacing) || assembly->spacing <= 0) {
        return SV_FAIL(assembly->error, SV_INVALID_ARGUMENT,
                       "the spacing must be a positive number");
    }
    assembly->max_triangles = options->max_triangles;
    return SV_OK;
}

static sv_status read_drawing(sv_span file, const sv_pattern_options *options,
                              sv_assembly *assembly) {
    sv_pattern *pattern = assembly->pattern;
    pattern->format = options->format != SV_PATTERN_UNKNOWN
                          ? options->format
                          : sv_pattern_format_detect(file.start, file.size);
    sv_drawing_request request = {.bytes = file.size > 0 ? file.start : "",
                                  .size = file.size,
                                  .size_name = options->size,
                                  .use_cut_line = options->use_cut_line,
                                  .max_points = MAX_POINTS,
                                  .job = assembly->job};
    if (!job_begin_stage(assembly->job, SV_PHASE_READING, READING_SHARE, file.size / 16)) {
        return job_fail(assembly->job, assembly->error);
    }
    for (size_t i = 0; i < READER_COUNT; i++) {
        if (READERS[i].format == pattern->format) {
            return READERS[i].read(&request, &pattern->drawing, assembly->error);
        }
    }
    return SV_FAIL(assembly->error, SV_UNKNOWN_FORMAT,
                   "the file is not a pattern in DXF, SVG or GarmentCode's JSON");
}

static sv_status check_counts(const sv_pattern_options *options, const sv_assembly *assembly) {
    size_t pieces = assembly->pattern->drawing.pieces.count;
    if (pieces > options->max_panels) {
        return SV_FAIL(assembly->error, SV_TOO_LARGE,
                       "the file has %zu pieces, and the limit is %u; export fewer pieces", pieces,
                       options->max_panels);
    }
    uint64_t panels = 0;
    for (uint32_t i = 0; i < pieces; i++) {
        const sv_drawn_piece *piece = assembly_drawn_piece(assembly, i);
        panels += (uint64_t)piece->copies + piece->mirrored_copies;
        if (panels > options->max_panels) {
            return sv_assembly_blame(assembly, i,
                                     SV_FAIL(assembly->error, SV_TOO_LARGE,
                                             "its quantity exceeds the limit of %u panels in all",
                                             options->max_panels));
        }
    }
    return SV_OK;
}

static sv_status check_drawing(const sv_pattern_options *options, sv_assembly *assembly) {
    const sv_drawing *drawing = &assembly->pattern->drawing;
    sv_error *error = assembly->error;
    if (drawing->pieces.count == 0) {
        return SV_FAIL(error, SV_INVALID_PATTERN, "the file has no pieces");
    }
    if (options->size != NULL && drawing->size == NULL && drawing->sizes.count == 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the file has no sizes to choose from");
    }
    double metres =
        options->file_unit != SV_UNIT_NONE ? sv_unit_metres(options->file_unit) : drawing->metres;
    if (metres == 0) {
        return SV_FAIL(error, SV_UNIT_NEEDED, "the file does not state the unit of its numbers");
    }
    assembly->scale = metres / assembly->metres;
    if (!isnormal(assembly->scale) || assembly->scale < 0) {
        return SV_FAIL(error, SV_INVALID_PATTERN, "the file states a unit of %g metres", metres);
    }
    return SV_OK;
}

/* The pattern takes the names, and the drawing is left with its sizes and warnings. */
static void release_drafts(sv_assembly *assembly) {
    sv_pattern *pattern = assembly->pattern;
    for (uint32_t i = 0; i < pattern->piece_count; i++) {
        sv_drawn_piece *drawn = (sv_drawn_piece *)pattern->drawing.pieces.items + i;
        pattern->pieces[i].name = drawn->name;
        drawn->name = NULL;
        sv_shape_free(&assembly->drafts[i].shape);
        sv_outline_destroy(assembly->drafts[i].outline);
        free(assembly->drafts[i].vertices);
    }
    free(assembly->drafts);
    sv_drawing_free(&(sv_drawing){.pieces = pattern->drawing.pieces});
    pattern->drawing.pieces = (sv_array){0};
}

static sv_status assemble(sv_assembly *assembly) {
    static sv_status (*const STEPS[])(sv_assembly *) = {
        sv_assembly_draft_pieces, sv_assembly_match_stitches, sv_assembly_mesh_pieces,
        sv_assembly_lay_out,      sv_assembly_make_seams,
    };
    sv_pattern *pattern = assembly->pattern;
    size_t count = pattern->drawing.pieces.count;
    pattern->pieces = array_of_zeros(count, sizeof *pattern->pieces);
    assembly->drafts = array_of_zeros(count, sizeof *assembly->drafts);
    if (pattern->pieces == NULL || assembly->drafts == NULL) {
        free(assembly->drafts);
        return sv_fail_out_of_memory(assembly->error);
    }
    pattern->piece_count = (uint32_t)count;
    sv_status status = SV_OK;
    for (size_t i = 0; status == SV_OK && i < sizeof STEPS / sizeof *STEPS; i++) {
        status = STEPS[i](assembly);
    }
    release_drafts(assembly);
    return status;
}

/* A message that filled its buffer may end inside a character. */
static void end_at_whole_character(char *text) {
    text[sv_utf8_valid_prefix(span_of(text))] = '\0';
}

sv_status sv_pattern_read(const void *bytes, size_t size, const sv_pattern_options *options,
                          sv_job *job, sv_pattern **pattern, sv_error *error) {
    options = options != NULL ? options : &DEFAULT_OPTIONS;
    sv_error fault = {0};
    sv_assembly assembly = {.pattern = calloc(1, sizeof(sv_pattern)), .job = job, .error = &fault};
    if (assembly.pattern == NULL) {
        return sv_fail_out_of_memory(error);
    }
    job_start(job);
    sv_status status = apply_options(options, &assembly);
    status = status == SV_OK ? read_drawing((sv_span){bytes, size}, options, &assembly) : status;
    status = status == SV_OK ? check_counts(options, &assembly) : status;
    status = status == SV_OK ? check_drawing(options, &assembly) : status;
    status = status == SV_OK ? assemble(&assembly) : status;
    if (status != SV_OK) {
        sv_pattern_destroy(assembly.pattern);
        end_at_whole_character(fault.message);
        if (error != NULL) {
            *error = fault;
        }
        return status;
    }
    const sv_array *warnings = &assembly.pattern->drawing.warnings;
    for (size_t i = 0; i < warnings->count; i++) {
        end_at_whole_character(((sv_drawn_warning *)warnings->items)[i].detail);
    }
    *pattern = assembly.pattern;
    return SV_OK;
}
