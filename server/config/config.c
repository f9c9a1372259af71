#include "config/config.h"

#include "base/keywords.h"
#include "base/machine.h"
#include "store/store.h"

#include <selvage/mesh.h>

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define MAX_THREADS 256U
#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyz0123456789"

/* Values. Each read_* function checks `text` and sets the field that it is named after. Its error
 * says what was expected, and is printed after the flag's name. */

/* A list of units ends with a NULL suffix. */
typedef struct unit {
    const char *suffix;
    uint64_t factor;
} unit;

static const unit NO_UNITS[] = {{"", 1}, {0}};
static const unit COUNT_UNITS[] = {{"", 1}, {"K", 1000}, {"M", 1000000}, {0}};
static const unit BYTE_UNITS[] = {
    {"", 1}, {"K", 1U << 10}, {"M", 1U << 20}, {"G", 1U << 30}, {"T", UINT64_C(1) << 40}, {0},
};
static const unit SECOND_UNITS[] = {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}, {0}};

/* A whole number and a unit, together from 1 to `most`. */
static bool parse_quantity(const char *text, const unit *units, uint64_t most, uint64_t *quantity) {
    if (!isdigit((unsigned char)text[0])) {
        return false;
    }
    char *suffix = NULL;
    uint64_t number = strtoull(text, &suffix, 10);
    for (const unit *unit = units; unit->suffix != NULL; unit++) {
        if (strcasecmp(suffix, unit->suffix) == 0 && number > 0 && number <= most / unit->factor) {
            *quantity = number * unit->factor;
            return true;
        }
    }
    return false;
}

static bool expected(fault *fault, const char *wanted, const char *text) {
    return FAIL(fault, FAULT_INVALID_FIELD, "takes %s, not \"%.200s\"", wanted, text);
}

static bool no_memory(fault *fault) {
    return FAIL(fault, FAULT_BUSY, "cannot be kept: out of memory");
}

static bool read_listen(config *config, const char *text, fault *fault) {
    return address_parse(text, &config->listen) ||
           expected(fault, "an address and a port, as 127.0.0.1:8080, [::1]:8080 or localhost:8080",
                    text);
}

/* The text is not repeated in the failure, because a database's URL may hold a password. */
static bool read_store(config *config, const char *text, fault *fault) {
    if (!store_url_is_known(text)) {
        return FAIL(fault, FAULT_INVALID_FIELD, "takes " STORE_URL_FORMS);
    }
    free(config->store);
    config->store = strdup(text);
    return config->store != NULL || no_memory(fault);
}

static bool read_threads(config *config, const char *text, fault *fault) {
    uint64_t count = 0;
    if (!parse_quantity(text, NO_UNITS, MAX_THREADS, &count)) {
        return expected(fault, "a whole number from 1 to 256", text);
    }
    config->threads = (unsigned)count;
    return true;
}

static bool read_duration(unsigned *duration, const char *text, fault *fault) {
    uint64_t seconds = 0;
    if (!parse_quantity(text, SECOND_UNITS, 86400, &seconds)) {
        return expected(fault, "a time from 1s to 1d, as 30 (seconds) or 5m", text);
    }
    *duration = (unsigned)seconds;
    return true;
}

static bool read_timeout(config *config, const char *text, fault *fault) {
    return read_duration(&config->timeout_seconds, text, fault);
}

static bool read_drape_timeout(config *config, const char *text, fault *fault) {
    return read_duration(&config->drape_timeout_seconds, text, fault);
}

static bool read_size(uint64_t *bytes, const char *text, fault *fault) {
    return parse_quantity(text, BYTE_UNITS, INT64_MAX, bytes) ||
           expected(fault, "a whole number of bytes above 0, as 65536, 64K, 256M or 2G", text);
}

static bool read_budget_bytes(config *config, const char *text, fault *fault) {
    return (parse_quantity(text, BYTE_UNITS, INT64_MAX, &config->budget_bytes) &&
            config->budget_bytes >= 1U << 20) ||
           expected(fault, "a size of at least 1M, as 512M or 4G", text);
}

static bool read_cache_bytes(config *config, const char *text, fault *fault) {
    return read_size(&config->cache_bytes, text, fault);
}

static bool read_max_store_bytes(config *config, const char *text, fault *fault) {
    return read_size(&config->max_store_bytes, text, fault);
}

static bool read_max_upload_bytes(config *config, const char *text, fault *fault) {
    return read_size(&config->max_upload_bytes, text, fault);
}

static bool read_triangles(uint32_t *triangles, const char *text, fault *fault) {
    uint64_t count = 0;
    if (!parse_quantity(text, COUNT_UNITS, SV_MAX_TRIANGLES, &count)) {
        return expected(fault, "a whole number from 1 to 250M, as 5000, 500K or 20M", text);
    }
    *triangles = (uint32_t)count;
    return true;
}

static bool read_max_triangles(config *config, const char *text, fault *fault) {
    return read_triangles(&config->max_triangles, text, fault);
}

static bool read_max_drape_triangles(config *config, const char *text, fault *fault) {
    return read_triangles(&config->max_drape_triangles, text, fault);
}

static bool read_session_ttl(config *config, const char *text, fault *fault) {
    uint64_t seconds = 0;
    if (!parse_quantity(text, SECOND_UNITS, UINT64_C(36500) * 86400, &seconds)) {
        return expected(fault, "a time from 1s to 36500d, as 90 (seconds), 15m, 12h or 30d", text);
    }
    config->session_ttl_ms = (int64_t)seconds * 1000;
    return true;
}

static bool read_durability(config *config, const char *text, fault *fault) {
    config->full_durability = strcmp(text, "full") == 0;
    return config->full_durability || strcmp(text, "normal") == 0 ||
           expected(fault, "normal or full", text);
}

static bool read_no_auth(config *config, const char *text, fault *fault) {
    config->no_auth = strcmp(text, "1") == 0 || strcasecmp(text, "true") == 0;
    return config->no_auth || strcmp(text, "0") == 0 || strcasecmp(text, "false") == 0 ||
           expected(fault, "true, false, 1 or 0", text);
}

/* Anything more, such as a path, could never equal a browser's Origin header. */
static bool is_host(const char *text) {
    size_t length = strspn(text, LETTERS_AND_DIGITS "-._:[]");
    return length > 0 && text[length] == '\0';
}

static bool check_host(const char *text, fault *fault) {
    return is_host(text) || expected(fault, "a host's name alone, as selvage.example", text);
}

static bool check_origin(const char *text, fault *fault) {
    size_t scheme = strspn(text, LETTERS_AND_DIGITS "+-.");
    bool is_origin =
        scheme > 0 && strncmp(text + scheme, "://", 3) == 0 && is_host(text + scheme + 3);
    return is_origin || strcmp(text, "*") == 0 ||
           expected(fault, "an origin with no path, as https://app.example or http://host:3000",
                    text);
}

static bool add_lower_case(string_list *list, const char *text, size_t length, fault *fault) {
    const char **items = realloc(list->items, (list->count + 1) * sizeof *items);
    if (items == NULL) {
        return no_memory(fault);
    }
    list->items = items;
    char *item = strndup(text, length);
    if (item == NULL) {
        return no_memory(fault);
    }
    items[list->count++] = item;
    for (char *letter = item; *letter != '\0'; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    return true;
}

static bool read_list(string_list *list, bool (*check)(const char *, fault *), const char *text,
                      fault *fault) {
    const char *separators = ", ";
    const char *rest = text + strspn(text, separators);
    do {
        size_t length = strcspn(rest, separators);
        if (!add_lower_case(list, rest, length, fault) ||
            !check(list->items[list->count - 1], fault)) {
            return false;
        }
        rest += length;
        rest += strspn(rest, separators);
    } while (*rest != '\0');
    return true;
}

static bool read_log_level(config *config, const char *text, fault *fault) {
    int level = keywords_find(LOG_LEVEL_NAMES, text);
    if (level < 0) {
        return expected(fault, keywords_join(LOG_LEVEL_NAMES).text, text);
    }
    config->log_level = (log_level)level;
    return true;
}

static bool read_allowed_hosts(config *config, const char *text, fault *fault) {
    return read_list(&config->allowed_hosts, check_host, text, fault);
}

static bool read_cors_origins(config *config, const char *text, fault *fault) {
    return read_list(&config->cors_origins, check_origin, text, fault);
}

static bool read_keys(config *config, const char *text, fault *fault) {
    struct fault cause = {.code = FAULT_NONE};
    keys_free(config->keys);
    config->keys = keys_load(text, &cause);
    return config->keys != NULL || FAIL(fault, cause.code, "%s: %s", text, cause.detail);
}

/* Flags and environment variables */

typedef struct flag {
    const char *name;
    const char *placeholder; /* NULL for a switch, which is "true" when it stands alone */
    const char *fallback;    /* parsed like any value; NULL when `help` states the default */
    bool (*read)(config *config, const char *text, fault *fault);
    const char *help;
} flag;

static const flag FLAGS[] = {
    {"--listen", "HOST:PORT", "127.0.0.1:8080", read_listen, "port 0 takes any free one"},
    {"--store", "STORE", NULL, read_store, "sqlite:PATH, postgresql://... or memory"},
    {"--durability", "LEVEL", "normal", read_durability, "full survives a power cut"},
    {"--threads", "COUNT", NULL, read_threads, "I/O threads (default: the CPUs it may use)"},
    {"--timeout", "TIME", "30s", read_timeout, "closes idle and slow connections"},
    {"--budget-bytes", "SIZE", NULL, read_budget_bytes,
     "memory for requests (default: by the machine's memory)"},
    {"--cache-bytes", "SIZE", NULL, read_cache_bytes,
     "memory for cached meshes (default: a quarter, up to 2G)"},
    {"--max-store-bytes", "SIZE", "50G", read_max_store_bytes, "room in the store"},
    {"--max-upload-bytes", "SIZE", "256M", read_max_upload_bytes, "the largest mesh file"},
    {"--max-triangles", "COUNT", "20M", read_max_triangles, "the most triangles in a mesh"},
    {"--max-drape-triangles", "COUNT", "200K", read_max_drape_triangles, "in one drape's cloth"},
    {"--drape-timeout", "TIME", "5m", read_drape_timeout, "for one drape's simulation"},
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
        fprintf(out, "  %-29s%s", usage, flag->help);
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
