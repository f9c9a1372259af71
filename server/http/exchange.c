#include "http/exchange.h"

#include "http/framing.h"
#include "http/lanes.h"
#include "http/reply.h"
#include "http/stream.h"
#include "memory/budget.h"
#include "routing/accept.h"
#include "routing/cors.h"
#include "routing/report.h"
#include "routing/url.h"

#include <sched.h>
#include <stdlib.h>

/* Browsers and Python read no answer until they have sent the whole body, so a refused body is
 * read and dropped, up to this size. */
#define MAX_DRAINED_BYTES (UINT64_C(1) << 30)

#define BYTES_BETWEEN_YIELDS (128U << 10)

typedef enum stage {
    STAGE_HEADERS,
    STAGE_JUDGING, /* a worker is checking the headers, and sets `verdict` */
    STAGE_BODY,
    STAGE_DECIDED, /* `response` is the answer; what is left of the body is dropped */
} stage;

/* Belongs to its I/O thread, except while suspended, when it belongs to a worker. Once its
 * stream has begun it stays the worker's, and the I/O thread only reads the request's headers. */
typedef struct exchange {
    traffic *traffic;
    struct MHD_Connection *connection;
    watch *watch;
    claim claim;
    stage stage;
    framing framing;
    request request;
    verdict verdict;
    buffer body;
    bool body_has_ended;
    uint64_t drained_bytes;
    pace pace;
    job job;
    bool client_has_left;
    response response;
    reply reply;
    stream *stream; /* NULL unless the client accepts lines of progress */
    report report;
    char target[];
} exchange;

int exchange_socket(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

void *exchange_begin(void *context, const char *target, struct MHD_Connection *connection) {
    target = target == NULL ? "" : target;
    size_t target_size = strlen(target) + 1;
    exchange *exchange = malloc(sizeof *exchange + target_size);
    if (exchange == NULL) {
        return NULL;
    }
    *exchange = (struct exchange){.traffic = context, .connection = connection};
    exchange->watch =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    exchange->request.target = memcpy(exchange->target, target, target_size);
    report_begin(&exchange->report);
    atomic_fetch_add(&exchange->traffic->in_flight, 1);
    return exchange;
}

static void destroy(exchange *exchange) {
    traffic *traffic = exchange->traffic;
    report_end(&exchange->report, traffic->router, &exchange->request);
    buffer_free(&exchange->body);
    response_free(&exchange->response);
    stream_destroy(exchange->stream);
    claim_shrink(&exchange->claim, 0);
    free(exchange);
    atomic_fetch_sub(&traffic->in_flight, 1);
}

void exchange_end(void *context, struct MHD_Connection *connection, void **slot,
                  enum MHD_RequestTerminationCode reason) {
    traffic *traffic = context;
    exchange *exchange = *slot;
    if (exchange == NULL) {
        return;
    }
    *slot = NULL;
    if (reason == MHD_REQUEST_TERMINATED_COMPLETED_OK && !exchange->body_has_ended) {
        linger_on(traffic->linger, exchange_socket(connection));
    }
    watch_note_step(exchange->watch);
    if (!stream_has_begun(exchange->stream) || stream_close(exchange->stream)) {
        destroy(exchange);
    }
}

static enum MHD_Result hand_to_worker(exchange *exchange);

/* Answering */

static void decide(exchange *exchange) {
    exchange->stage = STAGE_DECIDED;
    exchange->request.body = (sv_span){0};
    buffer_free(&exchange->body);
    claim_shrink(&exchange->claim,
                 exchange->response.body.capacity + stream_capacity(exchange->stream));
}

static void refuse(exchange *exchange, fault_code code, const char *detail) {
    fault fault = {.code = FAULT_NONE};
    fault_set(&fault, code, "%s", detail);
    router_refuse(exchange->traffic->router, &exchange->request, &fault, &exchange->response);
    decide(exchange);
}

static void refuse_large_body(exchange *exchange) {
    router_refuse_large_body(exchange->traffic->router, &exchange->request, &exchange->response);
    decide(exchange);
}

static void refuse_for_memory(exchange *exchange) {
    fault fault = {.code = FAULT_NONE};
    claim_explain(&exchange->claim, &fault);
    router_refuse(exchange->traffic->router, &exchange->request, &fault, &exchange->response);
    decide(exchange);
}

static void refuse_late_work(exchange *exchange) {
    refuse(exchange, FAULT_BUSY, "the server is shutting down; try again shortly");
}

/* A request whose headers are still being checked has not sent its body. The refusal is stored as
 * its verdict, so that follow_verdict decides when to send it. */
static void refuse_for_full_queue(exchange *exchange) {
    bool is_judging = exchange->stage == STAGE_JUDGING;
    refuse(exchange, FAULT_BUSY, "too many requests are waiting for a worker; try again shortly");
    if (is_judging) {
        exchange->stage = STAGE_JUDGING;
        exchange->verdict = VERDICT_ANSWERED;
    }
}

static enum MHD_Result send_answer(exchange *exchange) {
    watch_note_step(exchange->watch);
    report_answer(&exchange->report, exchange->traffic->router, &exchange->request,
                  &exchange->response);
    exchange->reply = (reply){.response = &exchange->response,
                              .request_id = exchange->report.request_id,
                              .watch = exchange->watch,
                              .is_last = atomic_load(&exchange->traffic->draining)};
    return reply_queue(&exchange->reply, exchange->connection);
}

static enum MHD_Result send_stream_headers(exchange *exchange) {
    response head = {.status = MHD_HTTP_OK, .content_type = NDJSON_TYPE};
    response_add_header(&head, "X-Accel-Buffering", "no"); /* or nginx holds the lines back */
    cors_add_headers(exchange->traffic->router, &exchange->request, &head);
    reply reply = {.response = &head,
                   .request_id = exchange->report.request_id,
                   .is_last = atomic_load(&exchange->traffic->draining),
                   .read_body = stream_read,
                   .body_context = exchange->stream};
    enum MHD_Result result = reply_queue(&reply, exchange->connection);
    response_free(&head);
    return result;
}

/* Reading */

static enum MHD_Result take_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value) {
    (void)kind;
    exchange *exchange = context;
    if (value != NULL) {
        framing_add_header(&exchange->framing, name, value);
        request_add_header(&exchange->request, name, value);
    }
    return MHD_YES;
}

/* Answering before the body has been read ends keep-alive, so it is done only when the body is too
 * large to discard, or the client is waiting for 100 Continue. */
static bool must_answer_on_headers(const framing *framing) {
    bool has_body = framing->chunked || framing->length > 0;
    return framing->length > MAX_DRAINED_BYTES || (has_body && framing->expects_continue);
}

static enum MHD_Result follow_verdict(exchange *exchange) {
    if (exchange->verdict == VERDICT_NEEDS_WORKER) {
        exchange->stage = STAGE_JUDGING;
        exchange->pace = PACE_SHORT;
        return hand_to_worker(exchange);
    }
    watch_note_step(exchange->watch);
    if (exchange->traffic->router->keys != NULL) {
        exchange->claim.caller = &exchange->request.caller;
    }
    if (exchange->verdict == VERDICT_ANSWERED) {
        decide(exchange);
    } else if (exchange->framing.length > exchange->request.max_body_bytes) {
        refuse_large_body(exchange);
    } else if (!claim_foresee_body(&exchange->claim, exchange->framing.length)) {
        refuse_for_memory(exchange);
    } else {
        exchange->stage = STAGE_BODY;
        return MHD_YES;
    }
    return must_answer_on_headers(&exchange->framing) ? send_answer(exchange) : MHD_YES;
}

static void judge(exchange *exchange) {
    exchange->verdict = router_admit(exchange->traffic->router, &exchange->request, exchange->pace,
                                     &exchange->response);
}

static enum MHD_Result take_headers(exchange *exchange, const char *method) {
    exchange->request.method = method;
    MHD_get_connection_values(exchange->connection, MHD_HEADER_KIND, take_header, exchange);
    if (!url_accept_absolute_form(&exchange->request, exchange->target)) {
        exchange->framing.flaw = "the URL in the request line must have a host and no user name";
    }
    if (exchange->framing.flaw != NULL) {
        refuse(exchange, FAULT_MALFORMED_REQUEST, exchange->framing.flaw);
        return send_answer(exchange);
    }
    judge(exchange);
    return follow_verdict(exchange);
}

static bool make_room(buffer *body, claim *claim, size_t needed, uint64_t most_bytes) {
    uint64_t capacity = needed + needed / 4;
    capacity = capacity < most_bytes ? capacity : most_bytes;
    if (capacity > budget_capacity()) {
        capacity = needed;
    }
    char *bytes = claim_grow_body(claim, capacity) ? realloc(body->bytes, capacity) : NULL;
    if (bytes == NULL) {
        return false;
    }
    body->bytes = bytes;
    body->capacity = capacity;
    return true;
}

/* Claims memory as the bytes arrive, and never more than `most_bytes`, which the body must not
 * exceed. After a failure, claim_explain gives the reason. */
static bool append_to_body(buffer *body, claim *claim, sv_span piece, uint64_t most_bytes) {
    size_t needed = body->size + piece.size;
    if (needed > body->capacity && !make_room(body, claim, needed, most_bytes)) {
        return false;
    }
    memcpy(body->bytes + body->size, piece.start, piece.size);
    /* With a fast sender this thread never blocks, so it yields to let other threads run. */
    if (needed / BYTES_BETWEEN_YIELDS != body->size / BYTES_BETWEEN_YIELDS) {
        sched_yield();
    }
    body->size = needed;
    return true;
}

/* libmicrohttpd cannot queue an answer in the middle of a body, so once MAX_DRAINED_BYTES is
 * exceeded, the connection is closed. */
static enum MHD_Result take_piece(exchange *exchange, const char *piece, size_t size) {
    watch_note_bytes(exchange->watch, size);
    if (exchange->stage == STAGE_DECIDED) {
        exchange->drained_bytes += size;
        return exchange->drained_bytes <= MAX_DRAINED_BYTES ? MHD_YES : MHD_NO;
    }
    if (size > exchange->request.max_body_bytes - exchange->body.size) {
        refuse_large_body(exchange);
        return MHD_YES;
    }
    const framing *framing = &exchange->framing;
    uint64_t most = framing->chunked ? exchange->request.max_body_bytes : framing->length;
    if (!append_to_body(&exchange->body, &exchange->claim, (sv_span){piece, size}, most)) {
        refuse_for_memory(exchange);
    }
    return MHD_YES;
}

/* Working */

/* An I/O thread's work is too brief to be worth a system call. */
static bool is_abandoned(void *context) {
    exchange *exchange = context;
    if (exchange->pace == PACE_INSTANT) {
        return false;
    }
    if (stream_has_begun(exchange->stream)) {
        return stream_is_closed(exchange->stream) || atomic_load(&exchange->traffic->closed);
    }
    exchange->client_has_left = exchange->client_has_left || watch_client_has_left(exchange->watch);
    return exchange->client_has_left || atomic_load(&exchange->traffic->closed);
}

/* Only idle CPUs are lent, so a request that comes later gets its share when this loan ends. */
static void lend_helpers(void *context, sv_shared_work *work, void *argument, unsigned wanted) {
    const exchange *exchange = context;
    const traffic *traffic = exchange->traffic;
    bool is_alone = exchange->pace == PACE_LONG && workers_load(traffic->long_lane) == 1;
    helpers_share(traffic->helpers, work, argument, is_alone ? wanted : 0);
}

/* Returns false when the request must move to a slower kind of thread, which `pace` then names. */
static bool dispatch(exchange *exchange) {
    const router *router = exchange->traffic->router;
    claim *claim = &exchange->claim;
    claim_begin_metering(claim, exchange->pace == PACE_LONG);
    bool answered =
        router_dispatch(router, &exchange->request, &exchange->pace, &exchange->response);
    claim_end_metering(claim);
    if (!answered) {
        claim_shrink(claim, exchange->body.capacity);
        return false;
    }
    /* The handler saw only that an allocation failed. */
    if (claim->shortage != SHORTAGE_NONE &&
        exchange->response.status == MHD_HTTP_SERVICE_UNAVAILABLE) {
        refuse_for_memory(exchange);
    } else {
        decide(exchange);
    }
    return true;
}

/* The I/O thread may free the exchange as soon as it is resumed. */
static void resume(exchange *exchange) {
    traffic *traffic = exchange->traffic;
    reply_keep_connection_open(exchange->connection, exchange->watch);
    MHD_resume_connection(exchange->connection);
    atomic_fetch_sub(&traffic->suspended, 1);
}

/* The log and the metrics get the status of the last line, and not the 200 that was sent. */
static void finish_stream(exchange *exchange) {
    traffic *traffic = exchange->traffic;
    if (!stream_is_closed(exchange->stream)) {
        report_answer(&exchange->report, traffic->router, &exchange->request, &exchange->response);
    }
    if (stream_finish(exchange->stream, &exchange->response.body)) {
        destroy(exchange);
    }
    atomic_fetch_sub(&traffic->suspended, 1);
}

static void join_lane(exchange *exchange) {
    const traffic *traffic = exchange->traffic;
    workers *lane = exchange->pace == PACE_LONG ? traffic->long_lane : traffic->short_lane;
    if (exchange->stage == STAGE_JUDGING) {
        lanes_assign_token_lookup(&exchange->job);
    } else {
        lanes_assign_request(&exchange->job, &exchange->request, exchange->pace);
    }
    job *refused = workers_submit(lane, &exchange->job);
    if (refused != NULL) {
        refuse_for_full_queue(refused->context);
        resume(refused->context);
    }
}

static void run_on_worker(void *context) {
    exchange *exchange = context;
    if (is_abandoned(exchange)) {
        refuse_late_work(exchange);
    } else if (exchange->stage == STAGE_JUDGING) {
        judge(exchange);
    } else if (!dispatch(exchange)) {
        join_lane(exchange);
        return;
    }
    if (stream_has_begun(exchange->stream)) {
        finish_stream(exchange);
    } else {
        resume(exchange);
    }
}

/* This increments `suspended` and then reads `closed`, while http_server_stop sets `closed` and
 * then reads `suspended`. So at least one of the two sees the other's write. */
static enum MHD_Result hand_to_worker(exchange *exchange) {
    traffic *traffic = exchange->traffic;
    atomic_fetch_add(&traffic->suspended, 1);
    if (atomic_load(&traffic->closed)) {
        atomic_fetch_sub(&traffic->suspended, 1);
        refuse_late_work(exchange);
        return send_answer(exchange);
    }
    exchange->job = (job){.run = run_on_worker, .context = exchange};
    watch_pause(exchange->watch);
    MHD_suspend_connection(exchange->connection);
    join_lane(exchange);
    return MHD_YES;
}

static bool prepare_stream(exchange *exchange) {
    request *request = &exchange->request;
    if (request->route->pace != PACE_LONG ||
        !accept_header_names(request->headers[HEADER_ACCEPT], NDJSON_TYPE)) {
        return true;
    }
    report_choose_id(&exchange->report, request);
    exchange->stream = stream_create(request, exchange->connection, exchange->watch);
    return exchange->stream != NULL;
}

static enum MHD_Result take_whole_request(exchange *exchange) {
    if (!prepare_stream(exchange)) {
        refuse_for_memory(exchange);
        return send_answer(exchange);
    }
    const buffer *body = &exchange->body;
    exchange->request.body = (sv_span){body->size > 0 ? body->bytes : "", body->size};
    exchange->request.client = (client_probe){is_abandoned, exchange};
    exchange->request.lender = (thread_lender){lend_helpers, exchange};
    exchange->pace = PACE_INSTANT;
    return dispatch(exchange) ? send_answer(exchange) : hand_to_worker(exchange);
}

/* Called for the headers, for each piece of the body, at the body's end, and once more after a
 * worker has resumed the connection. MHD_NO hangs up. */
enum MHD_Result exchange_advance(void *context, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *piece,
                                 size_t *piece_size, void **slot) {
    (void)context;
    (void)connection;
    (void)path;
    (void)version;
    exchange *exchange = *slot;
    if (exchange != NULL && stream_has_begun(exchange->stream)) {
        return send_stream_headers(exchange);
    }
    if (exchange == NULL || exchange->client_has_left) {
        return MHD_NO;
    }
    if (exchange->stage == STAGE_HEADERS) {
        return take_headers(exchange, method);
    }
    if (exchange->stage == STAGE_JUDGING) {
        return follow_verdict(exchange);
    }
    if (*piece_size > 0) {
        size_t size = *piece_size;
        *piece_size = 0;
        return take_piece(exchange, piece, size);
    }
    exchange->body_has_ended = true;
    return exchange->stage == STAGE_BODY ? take_whole_request(exchange) : send_answer(exchange);
}
