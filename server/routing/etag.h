/* Entity tags in conditional requests. */
#ifndef SERVER_ETAG_H
#define SERVER_ETAG_H

#include "base/fault.h"
#include "routing/message.h"

/* Whether an If-Match or If-None-Match value is "*" or lists `etag`, which is in quotes. A tag
 * counts without its quotes, as typed in a shell, and with W/, as a compressing proxy leaves it. */
bool etag_is_listed(const char *list, const char *etag);

/* Whether the value is "*", which asks only whether the target exists. `list` may be NULL. */
bool etag_is_wildcard(const char *list);

/* For a change to a target that exists with this tag: fails if If-None-Match lists it. */
bool etag_check_none_match(const request *request, const char *etag, fault *fault);

#endif
