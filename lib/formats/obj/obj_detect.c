/* OBJ has no signature, so it is told by its first statement of geometry. */
#include "formats/formats.h"
#include "formats/text/scanner.h"

enum {
    MAX_UNKNOWN_LINES = 100
};

static bool is_one_of(sv_span word, const char *const *keywords) {
    for (; *keywords != NULL; keywords++) {
        if (span_is_keyword(word, *keywords)) {
            return true;
        }
    }
    return false;
}

/* Loose, so that the reader gets to say what is wrong with a bad number. */
static bool resembles_number(sv_span word) {
    static const char *const not_finite[] = {"nan", "-nan", "inf", "-inf", "infinity", NULL};
    double value;
    return sv_double_from_text(word, &value) > 0 || is_one_of(word, not_finite);
}

/* After lines that might be prose, one number is not enough to go by. */
static bool has_numbers(sv_scanner scanner, bool in_doubt) {
    int count = 0;
    for (int i = 0; i < 3; i++) {
        count += resembles_number(sv_scan_word(&scanner));
    }
    return count >= 2 || (count == 1 && !in_doubt && !sv_scan_has_word(&scanner));
}

static bool holds_binary(sv_span line) {
    for (size_t i = 0; i < line.size; i++) {
        unsigned char byte = (unsigned char)line.start[i];
        if (byte < '\t' || (byte > '\r' && byte < ' ')) {
            return true;
        }
    }
    return false;
}

bool sv_obj_detect(const sv_source *source) {
    static const char *const geometry[] = {"v", "vt", "vn", "f", NULL};
    static const char *const materials[] = {"mtllib", "usemtl", NULL};
    static const char *const grouping[] = {"o", "g", "s", NULL};
    sv_scanner scanner = sv_scanner_start(source);
    scanner.hash_comments = true;
    scanner.continuations = true;
    int unknown_lines = 0;
    bool names_materials = false;
    while (unknown_lines <= MAX_UNKNOWN_LINES && sv_scan_line(&scanner)) {
        sv_span keyword = sv_scan_word(&scanner);
        if (is_one_of(keyword, geometry) && has_numbers(scanner, unknown_lines > 0)) {
            return true;
        }
        sv_scan_skip_line(&scanner);
        if (is_one_of(keyword, materials)) {
            names_materials = true;
        } else if (!is_one_of(keyword, grouping)) {
            if (holds_binary(span_between(keyword.start, scanner.at))) {
                return false;
            }
            unknown_lines++;
        }
    }
    /* The export of an empty scene. */
    return names_materials && unknown_lines == 0;
}
