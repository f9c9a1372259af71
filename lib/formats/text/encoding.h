/* Text in the encodings that editors and exporters use, turned into UTF-8. */
#ifndef SELVAGE_ENCODING_H
#define SELVAGE_ENCODING_H

#include <selvage/text.h>

typedef struct sv_encoding {
    unsigned unit_size; /* 1 for UTF-8 or a code page, 2 for UTF-16, 4 for UTF-32 */
    bool big_endian;
} sv_encoding;

/* Told from a byte order mark, or else from where the zeros of ASCII characters lie. */
sv_encoding sv_encoding_detect(sv_span bytes);

/* Malloc'ed UTF-8 for UTF-16 or UTF-32, with U+FFFD for broken units; NULL when out of memory. */
char *sv_utf8_from_wide(sv_span bytes, sv_encoding encoding, size_t *size);

/* A malloc'ed, terminated copy in valid UTF-8; NULL when out of memory. Text that is not UTF-8 is
 * taken as Windows-1252, which keeps different names different. A NUL becomes U+FFFD. */
char *sv_utf8_copy(sv_span text);

/* At most `max_size` bytes of `text`, without splitting a character of UTF-8. */
sv_span sv_utf8_cut(sv_span text, size_t max_size);

typedef struct sv_quote {
    char text[100];
} sv_quote;

/* The start of `text`, as printable UTF-8 for a message. */
sv_quote sv_quote_of(sv_span text);

#endif
