/* libselvage-io: sewing patterns, read from memory and meshed. No function here opens a file or a
 * URL. */
#ifndef SELVAGE_PATTERN_H
#define SELVAGE_PATTERN_H

#include <selvage/seam.h>
#include <selvage/unit.h>

typedef enum sv_pattern_format {
    SV_PATTERN_UNKNOWN,
    SV_PATTERN_DXF,
    SV_PATTERN_SVG,
    SV_PATTERN_GARMENTCODE,
} sv_pattern_format;

/* The lower-case name, such as "dxf". */
SV_API const char *sv_pattern_format_name(sv_pattern_format format);

/* Each gives SV_PATTERN_UNKNOWN for what is no pattern. Detecting is cheap on a mesh file. */
SV_API sv_pattern_format sv_pattern_format_from_name(const char *name);
SV_API sv_pattern_format sv_pattern_format_detect(const void *bytes, size_t size);

typedef struct sv_pattern_options sv_pattern_options;

/* By default the format is detected, the file's own unit is converted to centimetres, the sample
 * size's sew lines are meshed at 2 cm, and all pieces together may have 20 million triangles. */
SV_API sv_status sv_pattern_options_create(sv_pattern_options **options, sv_error *error);
SV_API void sv_pattern_options_destroy(sv_pattern_options *options);
SV_API void sv_pattern_options_set_format(sv_pattern_options *options, sv_pattern_format format);

/* The unit of the file's numbers, which overrides the one that it states. */
SV_API void sv_pattern_options_set_file_unit(sv_pattern_options *options, sv_unit unit);

/* The unit of the meshes, their placements and the spacing. */
SV_API void sv_pattern_options_set_unit(sv_pattern_options *options, sv_unit unit);

/* `size` is not copied, and may be NULL. */
SV_API void sv_pattern_options_set_size(sv_pattern_options *options, const char *size);
SV_API void sv_pattern_options_set_spacing(sv_pattern_options *options, double spacing);
SV_API void sv_pattern_options_set_cut_line(sv_pattern_options *options, bool use_cut_line);
SV_API void sv_pattern_options_set_max_triangles(sv_pattern_options *options, uint32_t count);

/* Lowers the limit on pieces, and on panels, from 10,000. */
SV_API void sv_pattern_options_set_max_panels(sv_pattern_options *options, uint32_t count);

typedef struct sv_pattern sv_pattern;
typedef struct sv_piece sv_piece;

/* Reads a file and meshes its pieces. `options` and `job` may be NULL.
 * SV_INVALID_PATTERN names the piece or the line. SV_UNIT_NEEDED is for a file that states no unit,
 * SV_INVALID_ARGUMENT for a bad option (an unknown size lists the sizes), and SV_TOO_LARGE comes
 * before the triangles are made. */
SV_API sv_status sv_pattern_read(const void *bytes, size_t size, const sv_pattern_options *options,
                                 sv_job *job, sv_pattern **pattern, sv_error *error);
SV_API void sv_pattern_destroy(sv_pattern *pattern);

/* All pointers below last as long as the pattern. An index must be below its count. */

SV_API sv_pattern_format sv_pattern_get_format(const sv_pattern *pattern);
SV_API uint32_t sv_pattern_size_count(const sv_pattern *pattern);
SV_API const char *sv_pattern_size_name(const sv_pattern *pattern, uint32_t index);

/* The size that was read; NULL when the file names none. */
SV_API const char *sv_pattern_chosen_size(const sv_pattern *pattern);

SV_API uint32_t sv_pattern_warning_count(const sv_pattern *pattern);
SV_API const char *sv_pattern_warning_code(const sv_pattern *pattern, uint32_t index);
SV_API const char *sv_pattern_warning_detail(const sv_pattern *pattern, uint32_t index);

/* A piece is a flat mesh in z = 0, whose UVs are its positions in metres. */
SV_API uint32_t sv_pattern_piece_count(const sv_pattern *pattern);
SV_API const sv_piece *sv_pattern_piece(const sv_pattern *pattern, uint32_t index);
SV_API const char *sv_piece_name(const sv_piece *piece);

/* Built with SV_WELD_NONE, so that a dart's touching legs stay apart. */
SV_API const sv_mesh *sv_piece_mesh(const sv_piece *piece);

/* Boundary vertices, in the outline's order. */
SV_API const uint32_t *sv_piece_corners(const sv_piece *piece, uint32_t *count);
SV_API const uint32_t *sv_piece_notches(const sv_piece *piece, uint32_t *count);

/* A unit vector; (0, 1) when the file gives none. */
SV_API sv_vec2 sv_piece_grain(const sv_piece *piece);

/* The lines that are drawn inside the piece. */
SV_API uint32_t sv_piece_line_count(const sv_piece *piece);
SV_API const sv_vec3 *sv_piece_line(const sv_piece *piece, uint32_t index, uint32_t *point_count);

/* The panels to cut, each piece's together. They have the file's placements, or else lie side by
 * side with their fronts to +z. The second of a pair is mirrored. */
SV_API const sv_panel *sv_pattern_panels(const sv_pattern *pattern, uint32_t *count);
SV_API uint32_t sv_pattern_panel_piece(const sv_pattern *pattern, uint32_t panel);

/* Whether the file itself placed the panels. */
SV_API bool sv_pattern_is_placed(const sv_pattern *pattern);

/* The seams that the file gives, between those panels. Each side is one list. */
SV_API const sv_seam *sv_pattern_seams(const sv_pattern *pattern, uint32_t *count);

#endif
