/* Typed reading of the query. An empty value is an absent one. A bad one sets the call's fault and
 * gives the fallback, so read them all, then check once. */
#ifndef SERVER_QUERY_H
#define SERVER_QUERY_H

#include "handlers/call/call.h"

/* False, with `text` empty, when absent or bad. */
bool query_text(call *call, const char *name, char *text, size_t size);

double query_number_or(call *call, const char *name, double low, double high, double fallback);

/* The value's index in `keywords`; the first when absent. */
int query_keyword(call *call, const char *name, const char *const *keywords);

/* Whether all of `text` is one finite number. */
bool text_to_number(const char *text, double *number);

#endif
