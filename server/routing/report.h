/* Records each request: assigns its id, counts it in the metrics, and logs it. */
#ifndef SERVER_REPORT_H
#define SERVER_REPORT_H

#include "routing/router.h"

/* Up to 64 characters and a terminator. */
#define REQUEST_ID_SIZE 65

typedef struct report {
    int64_t started_at_us;
    bool is_made;
    char request_id[REQUEST_ID_SIZE]; /* for the header X-Request-Id, once the report is made */
} report;

/* When the request's first line has arrived. */
void report_begin(report *report);

/* Sets `request_id` early, for an answer whose headers go out before its outcome is known. */
void report_choose_id(report *report, const request *request);

/* When its answer is ready to be sent. Only the first report of a request counts. */
void report_answer(report *report, const router *router, const request *request,
                   const response *response);

/* When it is over. One that got no answer is reported with the status 499, as nginx does. */
void report_end(report *report, const router *router, const request *request);

#endif
