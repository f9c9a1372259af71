/* The HTTP server over real sockets, with routes whose pace and timing the tests control. */
#include "base/machine.h"
#include "http/server.h"
#include "support/suite.h"
#include "telemetry/log.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define GET(path) "GET " path " HTTP/1.1\r\nHost: localhost\r\n\r\n"
#define POST(path) "POST " path " HTTP/1.1\r\nHost: localhost\r\n"

enum {
    UPLOAD_LIMIT = 8,
    LONG_WORKERS = 2,       /* that one caller may hold */
    LONG_QUEUE = 32,        /* so that both ends of every connection fit in 1,024 open files */
    LARGE_BYTES = 16 << 20, /* more than a socket's buffers hold */
};

static const route ROUTES[] = {
    {"POST", "/echo/{name}", ACCESS_OPEN, BODY_FILE, PACE_INSTANT, NULL},
    {"GET", "/instant", ACCESS_OPEN, BODY_IGNORED, PACE_INSTANT, NULL},
    {"GET", "/short", ACCESS_OPEN, BODY_IGNORED, PACE_SHORT, NULL},
    {"GET", "/gate", ACCESS_OPEN, BODY_IGNORED, PACE_SHORT, NULL},
    {"GET", "/until-gone", ACCESS_OPEN, BODY_IGNORED, PACE_LONG, NULL},
    {"GET", "/keyed", ACCESS_KEY, BODY_IGNORED, PACE_LONG, NULL},
    {"PUT", "/blocked/{id}", ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, NULL},
    {"GET", "/read/{id}", ACCESS_SESSION, BODY_IGNORED, PACE_SHORT, NULL},
    {"GET", "/large", ACCESS_OPEN, BODY_IGNORED, PACE_INSTANT, NULL},
    {"GET", "/borrow/{name}", ACCESS_OPEN, BODY_IGNORED, PACE_LONG, NULL},
};

static sem_t gate_reached;
static sem_t gate_opened;
static char filler[LARGE_BYTES];

static void note_help(void *was_helped, unsigned thread) {
    if (thread == 0) {
        poll(NULL, 0, 1);
    } else {
        *(bool *)was_helped = true;
    }
}

/* /borrow/always goes on until a helper comes, and /borrow/briefly gives up. */
static const char *borrow(const request *request) {
    bool gives_up = strstr(request->target, "briefly") != NULL;
    bool was_helped = false;
    for (int loans = 0; !was_helped && !(gives_up && loans == 20); loans++) {
        request->lender.lend(request->lender.context, note_help, &was_helped, 1);
    }
    return was_helped ? " helped" : " alone";
}

/* Answers the target and the body. /gate moves on to the long lane, and waits there.
 * /blocked waits on the short lane, and /until-gone works until its client leaves. */
static void invoke(void *services, const request *request, task *task, response *response) {
    (void)services;
    if (strcmp(request->target, "/gate") == 0) {
        if (!task_require_pace(task, PACE_LONG)) {
            return;
        }
        sem_post(&gate_reached);
        sem_wait(&gate_opened);
    }
    if (strstr(request->target, "/blocked/") != NULL) {
        sem_wait(&gate_opened);
    }
    if (strcmp(request->target, "/until-gone") == 0) {
        sem_post(&gate_reached);
        while (task_require_client(task)) {
            poll(NULL, 0, 1);
        }
        sem_post(&gate_reached);
        return;
    }
    response->status = 200;
    response->content_type = "text/plain";
    buffer_append_text(&response->body, request->target);
    buffer_append(&response->body, request->body.start, request->body.size);
    if (strstr(request->target, "/borrow/") != NULL) {
        buffer_append_text(&response->body, borrow(request));
    }
    if (strcmp(request->target, "/large") == 0) {
        buffer_append(&response->body, filler, sizeof filler);
    }
}

static const router ROUTER = {
    .routes = ROUTES,
    .route_count = sizeof ROUTES / sizeof ROUTES[0],
    .invoke = invoke,
    .max_upload_bytes = UPLOAD_LIMIT,
};

static http_server *server;
static address server_address;

static void start_server_with_threads(unsigned threads) {
    sem_init(&gate_reached, 0, 0);
    sem_init(&gate_opened, 0, 0);
    fault problem = {.code = FAULT_NONE};
    ck_assert(address_parse("127.0.0.1:0", &server_address));
    listener *port = listener_open(&server_address, &problem);
    REQUIRE(port != NULL, "%s", problem.detail);
    server_address = *listener_address(port);
    http_options options = {
        .threads = threads, .timeout_seconds = 600, .max_long_queue = LONG_QUEUE};
    server = http_server_start(port, &ROUTER, options, &problem);
    REQUIRE(server != NULL, "%s", problem.detail);
}

static void start_server(void) {
    start_server_with_threads(1);
}

static void stop_server(void) {
    if (server != NULL) {
        http_server_stop(server);
        server = NULL;
    }
}

/* NULL when nothing listens. */
static FILE *connect_to_server(void) {
    int client = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(client, &server_address.any, address_size(&server_address)) != 0) {
        close(client);
        return NULL;
    }
    return fdopen(client, "r");
}

static void send_bytes(FILE *client, const char *bytes, size_t size) {
    REQUIRE(send(fileno(client), bytes, size, MSG_NOSIGNAL) == (ssize_t)size, "a broken pipe");
}

static void send_text(FILE *client, const char *text) {
    send_bytes(client, text, strlen(text));
}

static FILE *begin(const char *text) {
    FILE *client = connect_to_server();
    REQUIRE(client != NULL, "cannot connect");
    send_text(client, text);
    return client;
}

/* Reads one whole answer, whose body must hold `words`. */
static void expect(FILE *client, long status, const char *words) {
    char line[256];
    REQUIRE(fgets(line, sizeof line, client) != NULL, "no answer");
    REQUIRE(strtol(line + strlen("HTTP/1.1"), NULL, 10) == status, "%s is no %ld", line, status);
    size_t size = 0;
    while (fgets(line, sizeof line, client) != NULL && strcmp(line, "\r\n") != 0) {
        if (strstr(line, "Content-Length:") == line) {
            size = strtoul(strchr(line, ':') + 1, NULL, 10);
        }
    }
    char *body = calloc(size + 1, 1);
    REQUIRE(body != NULL && fread(body, 1, size, client) == size, "the answer was cut short");
    REQUIRE(strstr(body, words) != NULL, "%.300s lacks %s", body, words);
    free(body);
}

static void expect_last(FILE *client, long status, const char *words) {
    expect(client, status, words);
    fclose(client);
}

START_TEST(the_router_sees_the_raw_target_and_the_joined_chunks) {
    FILE *client = begin(POST("/echo/a%2Fb%00?c=+%20") "Transfer-Encoding: chunked\r\n\r\n");
    send_text(client, "3\r\nabc\r\n5\r\ndefgh\r\n0\r\n\r\n");
    expect_last(client, 200, "/echo/a%2Fb%00?c=+%20abcdefgh");
}
END_TEST

START_TEST(one_connection_outlives_its_refusals) {
    FILE *client = begin(GET("/nowhere"));
    expect(client, 404, "not_found");
    send_text(client, POST("/echo/a") "Content-Length: 16777216\r\n\r\n");
    send_bytes(client, filler, sizeof filler);
    expect(client, 413, "too_large");
    send_text(client, POST("/echo/a") "Transfer-Encoding: chunked\r\n\r\n");
    send_text(client, "8\r\n12345678\r\n1\r\n9\r\n1\r\n0\r\n0\r\n\r\n");
    expect(client, 413, "too_large");
    send_text(client, GET("/short"));
    expect_last(client, 200, "/short");
}
END_TEST

START_TEST(a_refusal_comes_before_a_body_that_is_held_back_or_huge) {
    FILE *waiting = begin(POST("/echo/a") "Expect: 100-continue\r\nContent-Length: 9\r\n\r\n");
    expect_last(waiting, 413, "too_large");

    /* This client reads nothing until it has sent far more than the socket holds. */
    FILE *eager = begin(POST("/echo/a") "Content-Length: 5000000000\r\n\r\n");
    send_bytes(eager, filler, sizeof filler);
    expect_last(eager, 413, "too_large");
}
END_TEST

static const char *const UNCLEAR_FRAMINGS[] = {
    "Content-Length: 1\r\nContent-Length: 2\r\n\r\n",
    "Content-Length: 1\r\nContent-Length: 1x\r\n\r\n",
    "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
    "Transfer-Encoding: gzip\r\n\r\n",
};

START_TEST(unclear_framing_is_refused_and_ends_the_connection) {
    FILE *client = begin(POST("/echo/a"));
    send_text(client, UNCLEAR_FRAMINGS[_i]);
    expect(client, 400, "malformed_request");
    ck_assert_int_eq(fgetc(client), EOF);
    fclose(client);
}
END_TEST

START_TEST(only_a_lone_long_request_gets_helpers) {
    stop_server();
    start_server_with_threads(2);
    FILE *other = begin(GET("/gate"));
    sem_wait(&gate_reached);
    expect_last(begin(GET("/borrow/briefly")), 200, "alone");
    sem_post(&gate_opened);
    expect_last(other, 200, "/gate");
    if (machine_cpu_count() > 1) {
        expect_last(begin(GET("/borrow/always")), 200, "helped");
    }
}
END_TEST

static void hold_long_workers(FILE *held[LONG_WORKERS]) {
    for (int index = 0; index < LONG_WORKERS; index++) {
        held[index] = begin(GET("/gate"));
        sem_wait(&gate_reached);
    }
}

START_TEST(a_full_long_lane_stalls_nothing_else) {
    FILE *held[LONG_WORKERS];
    hold_long_workers(held);
    expect_last(begin(GET("/instant")), 200, "/instant");
    expect_last(begin(GET("/short")), 200, "/short");
    for (int index = 0; index < LONG_WORKERS; index++) {
        sem_post(&gate_opened);
    }
    fclose(held[0]); /* a client that gives up must leak nothing */
    expect_last(held[1], 200, "/gate");
}
END_TEST

START_TEST(a_full_queue_refuses_and_then_recovers) {
    static FILE *held[LONG_WORKERS + LONG_QUEUE];
    size_t count = sizeof held / sizeof held[0];
    for (size_t index = 0; index < count; index++) {
        held[index] = begin(GET("/gate"));
        if (index < LONG_WORKERS) {
            sem_wait(&gate_reached);
        }
    }
    while (http_server_load(server).long_queue < LONG_QUEUE) {
        poll(NULL, 0, 5);
    }
    ck_assert_uint_eq(http_server_load(server).connections, count);
    FILE *extra = begin(GET("/gate"));
    expect(extra, 503, "busy");
    for (size_t index = 0; index <= count; index++) {
        sem_post(&gate_opened);
    }
    for (size_t index = 0; index < count; index++) {
        expect_last(held[index], 200, "/gate");
    }
    send_text(extra, GET("/gate"));
    expect_last(extra, 200, "/gate");
}
END_TEST

static void release_long_workers(FILE *held[LONG_WORKERS]) {
    for (int index = 0; index < LONG_WORKERS; index++) {
        sem_post(&gate_opened);
    }
    for (int index = 0; index < LONG_WORKERS; index++) {
        expect_last(held[index], 200, "/gate");
    }
}

START_TEST(another_tenants_long_work_starts_at_once) {
    FILE *held[LONG_WORKERS];
    hold_long_workers(held);
    expect_last(begin(GET("/keyed")), 200, "/keyed");
    release_long_workers(held);
}
END_TEST

/* First on one session, as behind its lock, and then on many, as behind the store's. */
START_TEST(blocked_changes_leave_workers_for_reading) {
    FILE *blocked[40];
    unsigned count = sizeof blocked / sizeof blocked[0];
    unsigned running = _i == 0 ? 1 : 5;
    for (unsigned index = 0; index < count; index++) {
        char text[100];
        snprintf(text, sizeof text, "PUT /blocked/%u HTTP/1.1\r\nHost: localhost\r\n\r\n",
                 _i == 0 ? 0 : index);
        blocked[index] = begin(text);
    }
    while (http_server_load(server).short_queue != count - running) {
        poll(NULL, 0, 5);
    }
    expect_last(begin(GET("/read/other")), 200, "/read/other");
    expect_last(begin(GET("/short")), 200, "/short");
    for (unsigned index = 0; index < count; index++) {
        sem_post(&gate_opened);
    }
    for (unsigned index = 0; index < count; index++) {
        expect_last(blocked[index], 200, "/blocked/");
    }
}
END_TEST

START_TEST(hanging_up_cancels_running_work) {
    FILE *client = begin(GET("/until-gone"));
    sem_wait(&gate_reached);
    fclose(client);
    ck_assert_int_eq(sem_wait(&gate_reached), 0);
}
END_TEST

START_TEST(hanging_up_drops_queued_work) {
    FILE *held[LONG_WORKERS];
    hold_long_workers(held);
    FILE *client = begin(GET("/until-gone"));
    while (http_server_load(server).long_queue == 0) {
        poll(NULL, 0, 5);
    }
    fclose(client);
    release_long_workers(held);
    stop_server();
    REQUIRE(sem_trywait(&gate_reached) != 0, "the abandoned request ran");
}
END_TEST

START_TEST(a_client_that_only_stops_sending_gets_its_exact_answer) {
    FILE *held[LONG_WORKERS];
    hold_long_workers(held);
    FILE *client = begin(GET("/gate"));
    shutdown(fileno(client), SHUT_WR);
    while (http_server_load(server).long_queue == 0) {
        poll(NULL, 0, 5);
    }
    FILE *bystander = begin(GET("/instant"));
    expect(bystander, 200, "/instant");
    sem_post(&gate_opened);
    release_long_workers(held);
    ck_assert_int_eq(ungetc(fgetc(client), client), 'H');
    expect_last(client, 200, "/gate");
    fclose(bystander);
}
END_TEST

START_TEST(a_port_is_never_shared) {
    fault problem = {.code = FAULT_NONE};
    ck_assert_ptr_null(listener_open(&server_address, &problem));
    ck_assert_ptr_nonnull(strstr(problem.detail, "in use"));
}
END_TEST

static void *stop_server_on_thread(void *unused) {
    stop_server();
    return unused;
}

static void wait_until_port_is_closed(void) {
    for (FILE *probe = connect_to_server(); probe != NULL; probe = connect_to_server()) {
        fclose(probe);
        poll(NULL, 0, 5);
    }
}

START_TEST(stopping_finishes_what_is_arriving_running_and_leaving) {
    FILE *arriving = begin(POST("/echo/a") "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n");
    expect(arriving, 100, "");
    FILE *leaving = begin(GET("/large"));
    FILE *running = begin(GET("/gate"));
    sem_wait(&gate_reached);

    pthread_t stopper;
    ck_assert_int_eq(pthread_create(&stopper, NULL, stop_server_on_thread, NULL), 0);
    wait_until_port_is_closed();

    sem_post(&gate_opened);
    expect_last(running, 200, "/gate");
    send_text(arriving, "bc");
    expect_last(arriving, 200, "/echo/abc");
    expect_last(leaving, 200, "/large");
    pthread_join(stopper, NULL);
}
END_TEST

void add_tests(TCase *tests) {
    log_set_level(LEVEL_ERROR);
    tcase_add_checked_fixture(tests, start_server, stop_server);
    tcase_add_test(tests, the_router_sees_the_raw_target_and_the_joined_chunks);
    tcase_add_test(tests, one_connection_outlives_its_refusals);
    tcase_add_test(tests, a_refusal_comes_before_a_body_that_is_held_back_or_huge);
    tcase_add_loop_test(tests, unclear_framing_is_refused_and_ends_the_connection, 0,
                        sizeof UNCLEAR_FRAMINGS / sizeof UNCLEAR_FRAMINGS[0]);
    tcase_add_test(tests, only_a_lone_long_request_gets_helpers);
    tcase_add_test(tests, a_full_long_lane_stalls_nothing_else);
    tcase_add_test(tests, a_full_queue_refuses_and_then_recovers);
    tcase_add_test(tests, another_tenants_long_work_starts_at_once);
    tcase_add_loop_test(tests, blocked_changes_leave_workers_for_reading, 0, 2);
    tcase_add_test(tests, hanging_up_cancels_running_work);
    tcase_add_test(tests, hanging_up_drops_queued_work);
    tcase_add_test(tests, a_client_that_only_stops_sending_gets_its_exact_answer);
    tcase_add_test(tests, a_port_is_never_shared);
    tcase_add_test(tests, stopping_finishes_what_is_arriving_running_and_leaving);
}
