/* The headers Accept and Accept-Encoding. In both functions `header` is NULL when it is absent. */
#ifndef SERVER_ACCEPT_H
#define SERVER_ACCEPT_H

#include <stdbool.h>

/* Whether the header lists `name` itself, and does not decline it with q=0. */
bool accept_header_names(const char *header, const char *name);

/* The same, but if `name` is not listed, the entry "*" decides. */
bool accept_header_allows(const char *header, const char *name);

#endif
