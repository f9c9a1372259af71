#include "config/config.h"

#include "base/machine.h"
#include "config/config_values.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct flag {
    const char *name;
    const char *placeholder; /* NULL for a switch, which is "true" when it stands alone */
    const char *fallback;    /* read like any value; NULL when `help` tells the default */
    bool (*read)(config *config, const char *text, fault *fault);
    const char *help;
} flag;

static const flag FLAGS[] = {
    {"--listen", "HOST:PORT", "127.0.0.1:8080", read_listen, "port 0 takes any free one"},
    {"--store", "STORE", NULL, read_store, "sqlite:PATH, postgresql://... or memory"},
    {"--durability", "LEVEL", "normal", read_durability, "full outlasts a power cut"},
    {"--threads", "COUNT", NULL, read_threads, "I/O threads (default: the CPUs it may use)"},
    {"--timeout", "TIME", "30s", read_timeout, "closes idle and slow connections"},
    {"--budget-bytes", "SIZE", NULL, read_budget_bytes,
     "memory for requests (default: most of the rest)"},
    {"--cache-bytes", "SIZE", NULL, read_cache_bytes,
     "memory for cached meshes (default: a quarter, up to 2G)"},
    {"--max-store-bytes", "SIZE", "50G", read_max_store_bytes, "room in the store"},
    {"--max-upload-bytes", "SIZE", "256M", read_max_upload_bytes, "the largest mesh file"},
    {"--max-triangles", "COUNT", "20M", read_max_triangles, "the most triangles in a mesh"},
    {"--session-ttl", "TIME", "30d", read_session_ttl, "a session's life after a change"},
    {"--keys", "FILE", NULL, read_keys, "lines of \"tenant key\"; /v1 then needs a key or token"},
    {"--allow-host", "NAME", NULL, read_allowed_hosts,
     "a name to answer to without keys; repeatable"},
    {"--cors-origin", "ORIGIN", NULL, read_cors_origins,
     "pages that may call; repeatable (default: local)"},
    {"--no-auth", NULL, "false", read_no_auth, "listen beyond loopback without keys"},
    {"--log-level", "LEVEL", "info", read_log_level, "debug, info, warning or error"},
};

enum {
    FLAG_COUNT = sizeof FLAGS / sizeof FLAGS[0],
    NAME_SIZE = 48,
};

void config_print_help(FILE *out) {
    fputs("Usage: selvaged [FLAG]...\n"
          "Serves raycasts, boundaries, seams and sewing on meshes over HTTP.\n\n",
          out);
    for (const flag *flag = FLAGS; flag < FLAGS + FLAG_COUNT; flag++) {
        char usage[NAME_SIZE];
        bool takes_value = flag->placeholder != NULL;
        snprintf(usage, sizeof usage, "%s %s", flag->name, takes_value ? flag->placeholder : "");
        fprintf(out, "  %-25s%s", usage, flag->help);
        if (takes_value && flag->fallback != NULL) {
            fprintf(out, " (default: %s)", flag->fallback);
        }
        fputc('\n', out);
    }
    fputs("  --help                   show this text\n"
          "  --version                show the version\n\n"
          "A SIZE takes K, M, G or T. A TIME is seconds, or takes s, m, h or d.\n"
          "The default store is selvage/store.db in $XDG_STATE_HOME, or in ~/.local/state.\n"
          "Each setting is also read from the environment, --cache-bytes from\n"
          "SELVAGE_CACHE_BYTES and so on, with lists comma-separated. A flag wins.\n",
          out);
}

/* `source` is the flag or variable that the text came from. */
static bool apply(config *config, const flag *flag, const char *source, const char *text,
                  fault *fault) {
    struct fault cause = {.code = FAULT_NONE};
    return flag->read(config, text, &cause) ||
           FAIL(fault, cause.code, "%s %s", source, cause.detail);
}

static const flag *find_flag(const char *name, size_t length) {
    for (const flag *flag = FLAGS; flag < FLAGS + FLAG_COUNT; flag++) {
        if (strlen(flag->name) == length && strncmp(flag->name, name, length) == 0) {
            return flag;
        }
    }
    return NULL;
}

static bool read_arguments(config *config, char *const *arguments, bool given[FLAG_COUNT],
                           fault *fault) {
    while (*arguments != NULL) {
        const char *argument = *arguments++;
        size_t length = strcspn(argument, "=");
        const flag *flag = find_flag(argument, length);
        if (flag == NULL && memmem(argument, length, "://", strlen("://")) != NULL) {
            /* It is not repeated, since it may hold a password. */
            return FAIL(fault, FAULT_INVALID_FIELD,
                        "a URL needs a flag before it, such as --store");
        }
        if (flag == NULL) {
            return FAIL(fault, FAULT_INVALID_FIELD, "\"%.*s\" is not a flag; --help lists them",
                        (int)length, argument);
        }
        const char *text = "true";
        if (argument[length] == '=') {
            text = argument + length + 1;
        } else if (flag->placeholder != NULL) {
            text = *arguments++;
            if (text == NULL || strncmp(text, "--", 2) == 0) {
                return FAIL(fault, FAULT_INVALID_FIELD, "%s needs a value: %s %s", flag->name,
                            flag->name, flag->placeholder);
            }
        }
        if (!apply(config, flag, flag->name, text, fault)) {
            return false;
        }
        given[flag - FLAGS] = true;
    }
    return true;
}

/* An empty variable counts as unset, since that is how compose files pass on an unset one. */
static bool read_variable_or_fallback(config *config, const flag *flag, fault *fault) {
    char variable[NAME_SIZE];
    snprintf(variable, sizeof variable, "SELVAGE_%s", flag->name + strlen("--"));
    for (char *letter = variable; *letter != '\0'; letter++) {
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    }
    const char *text = getenv(variable);
    if (text == NULL || *text == '\0') {
        text = flag->fallback;
    }
    return text == NULL || apply(config, flag, variable, text, fault);
}

static bool read_settings(config *config, char *const *arguments, fault *fault) {
    bool given[FLAG_COUNT] = {false};
    if (!read_arguments(config, arguments, given, fault)) {
        return false;
    }
    for (size_t index = 0; index < FLAG_COUNT; index++) {
        if (!given[index] && !read_variable_or_fallback(config, &FLAGS[index], fault)) {
            return false;
        }
    }
    if (config->threads == 0) {
        unsigned cpus = machine_cpu_count();
        config->threads = cpus < MAX_THREADS ? cpus : MAX_THREADS;
    }
    uint64_t memory = machine_memory(config->threads);
    if (config->cache_bytes == 0) {
        config->cache_bytes = machine_default_cache(memory);
    }
    if (config->budget_bytes == 0) {
        config->budget_bytes = machine_default_budget(memory, config->cache_bytes);
    }
    if (config->store == NULL) {
        config->store = machine_default_store(fault);
    }
    return config->store != NULL;
}

static bool check_exposure(const config *config, fault *fault) {
    if (config->keys != NULL || config->no_auth || address_is_loopback(&config->listen)) {
        return true;
    }
    char text[ADDRESS_TEXT_SIZE];
    address_format(&config->listen, text);
    return FAIL(fault, FAULT_INVALID_FIELD,
                "anyone who can reach %s could read and delete everything; listen on 127.0.0.1, "
                "require --keys FILE, or pass --no-auth to allow that",
                text);
}

static command find_command(char *const *arguments) {
    for (; *arguments != NULL; arguments++) {
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0) {
            return COMMAND_HELP;
        }
        if (strcmp(*arguments, "--version") == 0) {
            return COMMAND_VERSION;
        }
    }
    return COMMAND_SERVE;
}

bool config_read(config *config, char *const *arguments, fault *fault) {
    *config = (struct config){.command = find_command(arguments)};
    if (config->command != COMMAND_SERVE) {
        return true;
    }
    if (!read_settings(config, arguments, fault) || !check_exposure(config, fault)) {
        config_free(config);
        return false;
    }
    return true;
}

static void free_list(string_list *list) {
    for (size_t index = 0; index < list->count; index++) {
        free((char *)list->items[index]);
    }
    free(list->items);
}

void config_free(config *config) {
    keys_free(config->keys);
    free_list(&config->allowed_hosts);
    free_list(&config->cors_origins);
    free(config->store);
    *config = (struct config){0};
}
