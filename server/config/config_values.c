#include "config/config_values.h"

#include "base/keywords.h"
#include "store/store.h"

#include <ctype.h>
#include <selvage/mesh.h>
#include <stdlib.h>
#include <strings.h>

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyz0123456789"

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

bool read_listen(config *config, const char *text, fault *fault) {
    return address_parse(text, &config->listen) ||
           expected(fault, "an address and a port, as 127.0.0.1:8080, [::1]:8080 or localhost:8080",
                    text);
}

/* The text is not repeated in the failure, because a database's URL may hold a password. */
bool read_store(config *config, const char *text, fault *fault) {
    if (!store_url_is_known(text)) {
        return FAIL(fault, FAULT_INVALID_FIELD, "takes " STORE_URL_FORMS);
    }
    free(config->store);
    config->store = strdup(text);
    return config->store != NULL || no_memory(fault);
}

bool read_threads(config *config, const char *text, fault *fault) {
    uint64_t count = 0;
    if (!parse_quantity(text, NO_UNITS, MAX_THREADS, &count)) {
        return expected(fault, "a whole number from 1 to 256", text);
    }
    config->threads = (unsigned)count;
    return true;
}

bool read_timeout(config *config, const char *text, fault *fault) {
    uint64_t seconds = 0;
    if (!parse_quantity(text, SECOND_UNITS, 86400, &seconds)) {
        return expected(fault, "a time from 1s to 1d, as 30 (seconds) or 5m", text);
    }
    config->timeout_seconds = (unsigned)seconds;
    return true;
}

static bool read_size(uint64_t *bytes, const char *text, fault *fault) {
    return parse_quantity(text, BYTE_UNITS, INT64_MAX, bytes) ||
           expected(fault, "a whole number of bytes above 0, as 65536, 64K, 256M or 2G", text);
}

bool read_budget_bytes(config *config, const char *text, fault *fault) {
    return (parse_quantity(text, BYTE_UNITS, INT64_MAX, &config->budget_bytes) &&
            config->budget_bytes >= 1U << 20) ||
           expected(fault, "a size of at least 1M, as 512M or 4G", text);
}

bool read_cache_bytes(config *config, const char *text, fault *fault) {
    return read_size(&config->cache_bytes, text, fault);
}

bool read_max_store_bytes(config *config, const char *text, fault *fault) {
    return read_size(&config->max_store_bytes, text, fault);
}

bool read_max_upload_bytes(config *config, const char *text, fault *fault) {
    return read_size(&config->max_upload_bytes, text, fault);
}

bool read_max_triangles(config *config, const char *text, fault *fault) {
    uint64_t count = 0;
    if (!parse_quantity(text, COUNT_UNITS, SV_MAX_TRIANGLES, &count)) {
        return expected(fault, "a whole number from 1 to 250M, as 5000, 500K or 20M", text);
    }
    config->max_triangles = (uint32_t)count;
    return true;
}

bool read_session_ttl(config *config, const char *text, fault *fault) {
    uint64_t seconds = 0;
    if (!parse_quantity(text, SECOND_UNITS, UINT64_C(36500) * 86400, &seconds)) {
        return expected(fault, "a time from 1s to 36500d, as 90 (seconds), 15m, 12h or 30d", text);
    }
    config->session_ttl_ms = (int64_t)seconds * 1000;
    return true;
}

bool read_durability(config *config, const char *text, fault *fault) {
    config->full_durability = strcmp(text, "full") == 0;
    return config->full_durability || strcmp(text, "normal") == 0 ||
           expected(fault, "normal or full", text);
}

bool read_no_auth(config *config, const char *text, fault *fault) {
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

bool read_log_level(config *config, const char *text, fault *fault) {
    int level = keywords_find(LOG_LEVEL_NAMES, text);
    if (level < 0) {
        return expected(fault, keywords_join(LOG_LEVEL_NAMES).text, text);
    }
    config->log_level = (log_level)level;
    return true;
}

bool read_allowed_hosts(config *config, const char *text, fault *fault) {
    return read_list(&config->allowed_hosts, check_host, text, fault);
}

bool read_cors_origins(config *config, const char *text, fault *fault) {
    return read_list(&config->cors_origins, check_origin, text, fault);
}

bool read_keys(config *config, const char *text, fault *fault) {
    struct fault cause = {.code = FAULT_NONE};
    keys_free(config->keys);
    config->keys = keys_load(text, &cause);
    return config->keys != NULL || FAIL(fault, cause.code, "%s: %s", text, cause.detail);
}
