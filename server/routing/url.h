/* The parts of a request's target. */
#ifndef SERVER_URL_H
#define SERVER_URL_H

#include "routing/message.h"

/* If `target`, the request's own, is a whole URL, rewrites it in place so that the request has its
 * path as the target and its authority as the Host (RFC 9112, section 3.2.2). Call it after the
 * headers are added. False when the URL has no host, or has a user name. */
bool url_accept_absolute_form(request *request, char *target);

/* The target without its query. */
sv_span url_path(const char *target);

/* Whether a path fits a pattern such as "/v1/meshes/{id}". Fills `parameters` in order. */
bool url_match(const char *pattern, sv_span path, sv_span parameters[MAX_PATH_PARAMETERS]);

/* How many times the query names a parameter. `value` gets the last one, still encoded. */
size_t url_find_query(const char *target, const char *name, sv_span *value);

/* Finds a parameter that is none of `names`, but is one of them in another case, or with one slip:
 * a letter more, less, changed or swapped with the next. Returns that name, or NULL. */
const char *url_find_misspelt_query(const char *target, const char *const *names, sv_span *found);

/* Undoes percent-encoding. False for a broken escape, a NUL, or more than `size` - 1 bytes. */
bool url_decode(sv_span encoded, char *decoded, size_t size);

#endif
