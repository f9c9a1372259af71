/* The notches of seams: in JSON, and as the library's options for a garment. */
#ifndef SERVER_SEAM_NOTCHES_H
#define SERVER_SEAM_NOTCHES_H

#include "handlers/call/call.h"

#include <selvage/seam_options.h>

/* Reads the member "notches" into the seam. The array lasts as long as the call. */
void read_seam_notches(call *call, const json_value *value, seam_item *seam);

/* Writes the member "notches" as it was set, or nothing for a seam without notches. */
void write_seam_notches(buffer *out, const seam_item *seam);

void write_notch_array(buffer *out, const char *name, const sv_notch *notches, uint32_t count);

/* What a seam that follows its marks finds on its panels as they are now. */
typedef struct mark_match {
    uint32_t counts[2];      /* of the marked notches on sides a and b */
    const sv_notch *notches; /* counts[0] of them, if the marks can be paired */
} mark_match;

static inline bool marks_can_be_paired(const mark_match *match) {
    return match->counts[0] == match->counts[1] && match->counts[0] <= MAX_SEAM_NOTCHES;
}

/* Says why the marks cannot be paired. */
void describe_unpaired_marks(const mark_match *match, char *text, size_t size);

typedef struct garment_notches {
    const sv_seam_options *options;
    const mark_match *matches; /* for each seam; zeroed unless it follows its marks */
} garment_notches;

/* Finds the notches of a garment from garment.h, while its session is still open: those of the
 * seam of index `only`, or of all seams for SV_NONE. A seam whose marks cannot be paired gets none.
 * The result lasts until the call ends, or next calls call_seam_options. */
bool find_garment_notches(call *call, const sv_garment *garment, uint32_t only,
                          garment_notches *found);

#endif
