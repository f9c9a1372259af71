#include "routing/report.h"

#include "base/clock.h"
#include "base/json_writer.h"
#include "routing/cors.h"
#include "routing/request_metrics.h"
#include "routing/url.h"
#include "telemetry/log.h"

#include <sys/random.h>

enum {
    STATUS_UNANSWERED = 499,
    MADE_ID_DIGITS = 16,

    MAX_LOGGED_PATH_BYTES = 600, /* holds any real one, with its name percent-encoded */
    LONG_SEGMENT_BYTES = 16,
    CUT_SEGMENT_BYTES = 6,
};

/* The id */

static bool is_well_formed_id(const char *id) {
    size_t length =
        strspn(id, "0123456789abcdef-ghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.:");
    return length > 0 && length < REQUEST_ID_SIZE && id[length] == '\0';
}

/* An id must be unique but need not be secret. Each thread starts at a random number and adds an
 * odd constant, which gives 2^64 values before any repeats. */
static uint64_t next_id_number(void) {
    static _Thread_local uint64_t number;
    if (number == 0 && getrandom(&number, sizeof number, GRND_NONBLOCK) < 0) {
        number = (uint64_t)clock_steady_us() ^ (uintptr_t)&number;
    }
    number += UINT64_C(0x9E3779B97F4A7C15);
    return number;
}

static void choose_id(const request *request, char id[REQUEST_ID_SIZE]) {
    const char *given = request->headers[HEADER_X_REQUEST_ID];
    if (given != NULL && is_well_formed_id(given)) {
        memcpy(id, given, strlen(given) + 1);
        return;
    }
    uint64_t number = next_id_number();
    for (size_t i = 0; i < MADE_ID_DIGITS; i++) {
        id[i] = "0123456789abcdef"[(number >> (4 * i)) & 0xF];
    }
    id[MADE_ID_DIGITS] = '\0';
}

/* The log line */

/* Frequent requests that are logged only at debug level: picks, preflights and health checks. */
static bool is_routine(const request *request) {
    const route *route = request->route;
    if (route == NULL) {
        return cors_is_preflight(request);
    }
    return route->access == ACCESS_PROBE ||
           (route->pace == PACE_INSTANT && route->body != BODY_IGNORED);
}

static log_level level_of(const request *request, unsigned status) {
    if (status >= 500) {
        return status == 503 ? LEVEL_WARNING : LEVEL_ERROR;
    }
    return status < 400 && is_routine(request) ? LEVEL_DEBUG : LEVEL_INFO;
}

/* Returns the new length. */
static size_t append_within(char shown[MAX_LOGGED_PATH_BYTES], size_t length, const char *text,
                            size_t size) {
    size_t room = MAX_LOGGED_PATH_BYTES - length;
    size = size < room ? size : room;
    memcpy(shown + length, text, size);
    return length + size;
}

/* The path of a failed request may hold a key or token in place of an id, so its long segments are
 * truncated. */
static void write_path(buffer *line, const request *request, unsigned status) {
    bool succeeded = status < 400 && request->route != NULL;
    sv_span path = url_path(request->target);
    size_t size = path.size < MAX_LOGGED_PATH_BYTES ? path.size : MAX_LOGGED_PATH_BYTES;
    char shown[MAX_LOGGED_PATH_BYTES + 1];
    size_t length = 0;
    for (size_t at = 0; at < size;) {
        size_t segment = path.start[at] == '/' ? 1 : strcspn(path.start + at, "/?");
        bool is_cut = !succeeded && segment > LONG_SEGMENT_BYTES;
        size_t kept = is_cut ? CUT_SEGMENT_BYTES : segment;
        length = append_within(shown, length, path.start + at, kept);
        length = append_within(shown, length, "...", is_cut ? 3 : 0);
        at += segment;
    }
    shown[length] = '\0';
    json_write_string(line, "path", shown);
}

static const char *tenant_of(const request *request) {
    const route *route = request->route;
    bool is_open = route == NULL || route->access == ACCESS_OPEN || route->access == ACCESS_PROBE;
    return is_open || request->caller.tenant[0] == '\0' ? NULL : request->caller.tenant;
}

static void log_request(log_level level, const report *report, const request *request,
                        const response *response, int64_t duration_us) {
    char method[LONG_SEGMENT_BYTES] = "";
    memcpy(method, request->method, strnlen(request->method, sizeof method - 1));
    buffer line = {0};
    log_begin(&line, level, "request");
    json_write_string(&line, "request_id", report->request_id);
    json_write_string(&line, "method", method);
    json_write_string(&line, "route", request->route != NULL ? request->route->pattern : NULL);
    write_path(&line, request, response->status);
    json_write_integer(&line, "status", response->status);
    json_write_number(&line, "duration_ms", (double)duration_us / 1000);
    json_write_string(&line, "tenant", tenant_of(request));
    if (response->problem_code != NULL) {
        json_write_string(&line, "code", response->problem_code);
    }
    if (response->cause.size > 0) {
        json_write_string(&line, "cause", response->cause.bytes);
    }
    log_end(&line);
}

void report_begin(report *report) {
    report->started_at_us = clock_steady_us();
    report->is_made = false;
    report->request_id[0] = '\0';
}

void report_choose_id(report *report, const request *request) {
    if (report->request_id[0] == '\0') {
        choose_id(request, report->request_id);
    }
}

void report_answer(report *report, const router *router, const request *request,
                   const response *response) {
    if (report->is_made) {
        return;
    }
    report->is_made = true;
    report_choose_id(report, request);
    int64_t duration_us = clock_steady_us() - report->started_at_us;
    request_metrics_count(router, request, response->status, duration_us);
    log_level level = level_of(request, response->status);
    if (log_is_enabled(level)) {
        log_request(level, report, request, response, duration_us);
    }
}

void report_end(report *report, const router *router, const request *request) {
    /* Without a method its headers never ended, and it was no request yet. */
    if (!report->is_made && request->method != NULL) {
        report_answer(report, router, request, &(response){.status = STATUS_UNANSWERED});
    }
}
