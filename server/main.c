/* selvaged: reads its settings, opens the port and the store, and serves until it is signalled. */
#include "base/clock.h"
#include "base/json_writer.h"
#include "base/scheduling.h"
#include "config/config.h"
#include "handlers/routes.h"
#include "http/server.h"
#include "memory/allocator.h"
#include "memory/budget.h"
#include "telemetry/log.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2
};

/* One line, whatever a path or a flag's value held. */
static void complain(const fault *fault) {
    char line[sizeof fault->detail];
    snprintf(line, sizeof line, "%s", fault->detail);
    for (char *letter = line; *letter != '\0'; letter++) {
        if (iscntrl((unsigned char)*letter)) {
            *letter = '?';
        }
    }
    fprintf(stderr, "selvaged: %s\n", line);
}

/* Must come before any thread starts, because threads inherit the mask. */
static sigset_t block_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

static void reload_keys(keys *keys) {
    fault fault = {.code = FAULT_NONE};
    if (keys == NULL) {
        log_event(LEVEL_INFO, "nothing to reload without --keys", "signal", "SIGHUP");
    } else if (keys_reload(keys, &fault)) {
        log_announce("keys reloaded", "file", keys_path(keys));
    } else {
        buffer line = {0};
        log_begin(&line, LEVEL_ERROR, "keys not reloaded; the old keys stay in use");
        json_write_string(&line, "file", keys_path(keys));
        json_write_string(&line, "cause", fault.detail);
        log_end(&line);
    }
}

/* Reloads the keys on each SIGHUP, and returns the first other signal. */
static int wait_for_stop_signal(const sigset_t *signals, keys *keys) {
    int received = 0;
    while (sigwait(signals, &received) == 0 && received == SIGHUP) {
        reload_keys(keys);
    }
    return received;
}

/* Takes over `listener`. */
static bool serve(const config *config, listener *listener, state *state, const sigset_t *signals,
                  fault *fault) {
    char host_and_port[ADDRESS_TEXT_SIZE];
    address_format(listener_address(listener), host_and_port);
    char url[sizeof "http://" + ADDRESS_TEXT_SIZE];
    snprintf(url, sizeof url, "http://%s", host_and_port);

    services services = {.state = state,
                         .max_triangles = config->max_triangles,
                         .max_drape_triangles = config->max_drape_triangles,
                         .drape_timeout_seconds = config->drape_timeout_seconds};
    services.started_at_ms = clock_wall_ms();
    services.write_transport_metrics = http_server_write_metrics;
    router router = routes_create_router(&services);
    router.max_upload_bytes = config->max_upload_bytes;
    router.keys = config->keys;
    router.allowed_hosts = config->allowed_hosts;
    router.cors_origins = config->cors_origins;
    http_options options = {.threads = config->threads, .timeout_seconds = config->timeout_seconds};
    scheduling_be_prompt();
    http_server *server = http_server_start(listener, &router, options, fault);
    if (server == NULL) {
        return false;
    }
    atomic_store(&services.transport, server);
    log_announce("listening", "url", url);

    int received = wait_for_stop_signal(signals, config->keys);
    log_event(LEVEL_INFO, "stopping", "signal", received == SIGINT ? "SIGINT" : "SIGTERM");
    http_server_stop(server);
    return true;
}

static bool open_and_serve(const config *config, const sigset_t *signals, fault *fault) {
    /* The port comes first, so that a daemon started twice never touches the store. */
    listener *listener = listener_open(&config->listen, fault);
    if (listener == NULL) {
        return false;
    }
    state_options options = {
        .store = config->store,
        .cache_bytes = config->cache_bytes,
        .max_store_bytes = config->max_store_bytes,
        .session_ttl_ms = config->session_ttl_ms,
        .full_durability = config->full_durability,
    };
    state *state = state_open(&options, fault);
    if (state == NULL) {
        listener_close(listener);
        return false;
    }
    bool served = serve(config, listener, state, signals, fault);
    state_close(state);
    return served;
}

static bool run(const config *config, fault *fault) {
    /* A closed log pipe or a limit on file size must fail the write, and not end the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigset_t signals = block_signals();
    allocator_prepare();
    budget_set_capacity(config->budget_bytes);

    log_set_level(config->log_level);
    if (!log_output_start(fault)) {
        return false;
    }
    bool served = open_and_serve(config, &signals, fault);
    log_output_stop();
    return served;
}

int main(int argument_count, char **arguments) {
    config config;
    fault fault = {.code = FAULT_NONE};
    if (!config_read(&config, argument_count > 0 ? arguments + 1 : arguments, &fault)) {
        complain(&fault);
        return EXIT_USAGE;
    }
    int status = EXIT_SUCCESS;
    if (config.command == COMMAND_HELP) {
        config_print_help(stdout);
    } else if (config.command == COMMAND_VERSION) {
        puts("selvaged " SV_VERSION);
    } else if (!run(&config, &fault)) {
        complain(&fault);
        status = EXIT_FAILURE;
    }
    config_free(&config);
    return status;
}
