/* What a request's headers say about the body that follows them. */
#ifndef SERVER_FRAMING_H
#define SERVER_FRAMING_H

#include <stdbool.h>
#include <stdint.h>

/* Start with a zeroed one. */
typedef struct framing {
    uint64_t length; /* as announced; 0 when chunked */
    bool has_length;
    bool chunked;
    bool expects_continue; /* the client holds the body back until it is asked for */
    const char *flaw;      /* a static message if the body's length is unclear; else NULL */
} framing;

/* Takes each header in turn, and ignores those that are not about framing. */
void framing_add_header(framing *framing, const char *name, const char *value);

#endif
