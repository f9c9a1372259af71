/* Collects a request's body against the memory budget. */
#ifndef SERVER_BODY_H
#define SERVER_BODY_H

#include "base/buffer.h"
#include "memory/budget.h"

#include <selvage/text.h>

/* Claims memory as the bytes arrive, and never for more than `most_bytes`, which the body must not
 * pass. After a failure, claim_explain says why. */
bool body_append(buffer *body, claim *claim, sv_span piece, uint64_t most_bytes);

#endif
