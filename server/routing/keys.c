#include "routing/keys.h"

#include <selvage/text.h>

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char BLANKS[] = " \t\r\n";

typedef struct key {
    char hash[SHA256_HEX_SIZE];
    char tenant[TENANT_SIZE];
} key;

struct keys {
    char *path;
    key *items;
    size_t count;
};

/* Lookups share this lock. A reload holds it only to swap the table, after it has read the file. */
static pthread_rwlock_t table_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

bool keys_find_tenant(const keys *keys, const char hash[SHA256_HEX_SIZE],
                      char tenant[TENANT_SIZE]) {
    bool found = false;
    pthread_rwlock_rdlock(&table_lock);
    for (size_t i = 0; i < keys->count; i++) {
        if (hashes_match(keys->items[i].hash, hash)) {
            memcpy(tenant, keys->items[i].tenant, TENANT_SIZE);
            found = true;
        }
    }
    pthread_rwlock_unlock(&table_lock);
    return found;
}

bool keys_have_tenant(const keys *keys, const char *tenant) {
    bool found = false;
    pthread_rwlock_rdlock(&table_lock);
    for (size_t i = 0; i < keys->count && !found; i++) {
        found = strcmp(keys->items[i].tenant, tenant) == 0;
    }
    pthread_rwlock_unlock(&table_lock);
    return found;
}

static bool is_visible_ascii(const char *text) {
    while (*text > ' ' && *text <= '~') {
        text++;
    }
    return *text == '\0';
}

/* What is wrong with a line's words, or NULL. */
static const char *find_flaw(const char *tenant, const char *secret, const char *extra) {
    if (secret == NULL || (extra != NULL && *extra != '#')) {
        return "must be two words, a tenant and its key";
    }
    size_t length = strlen(tenant);
    if (length >= TENANT_SIZE || sv_utf8_valid_prefix((sv_span){tenant, length}) != length) {
        return "has a tenant's name that is not 1 to 64 bytes of UTF-8";
    }
    if (!is_visible_ascii(secret) || *secret == '#') {
        return "has a key that is not plain ASCII; `openssl rand -hex 32` makes a good one";
    }
    return NULL;
}

static bool add_line(keys *keys, char *line, size_t number, fault *fault) {
    char *rest = NULL;
    const char *tenant = strtok_r(line, BLANKS, &rest);
    if (tenant == NULL || *tenant == '#') {
        return true;
    }
    const char *secret = strtok_r(NULL, BLANKS, &rest);
    const char *flaw = find_flaw(tenant, secret, strtok_r(NULL, BLANKS, &rest));
    if (flaw != NULL) {
        return FAIL(fault, FAULT_INVALID_FIELD, "line %zu %s", number, flaw);
    }
    key added = {0};
    snprintf(added.tenant, sizeof added.tenant, "%s", tenant);
    if (!sha256_hex(secret, strlen(secret), added.hash, fault)) {
        return false;
    }
    char owner[TENANT_SIZE];
    if (keys_find_tenant(keys, added.hash, owner) && strcmp(owner, tenant) != 0) {
        return FAIL(fault, FAULT_INVALID_FIELD, "line %zu repeats another tenant's key", number);
    }
    key *items = realloc(keys->items, (keys->count + 1) * sizeof *items);
    if (items == NULL) {
        return fail_out_of_memory(fault);
    }
    keys->items = items;
    keys->items[keys->count++] = added;
    return true;
}

/* `text` ends at a line feed, and is several lines where they end in a bare carriage return. */
static bool add_lines(keys *keys, char *text, size_t *number, fault *fault) {
    for (char *end = strchr(text, '\r'); end != NULL; end = strchr(text, '\r')) {
        if (end[strspn(end, "\r\n")] == '\0') {
            break;
        }
        *end = '\0';
        if (!add_line(keys, text, (*number)++, fault)) {
            return false;
        }
        text = end + 1;
    }
    return add_line(keys, text, *number, fault);
}

static bool read_lines(keys *keys, FILE *file, fault *fault) {
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    ssize_t length = 0;
    for (size_t number = 1; ok && (length = getline(&line, &capacity, file)) >= 0; number++) {
        bool has_bom = strncmp(line, "\xEF\xBB\xBF", 3) == 0;
        if (strlen(line) != (size_t)length) {
            ok = FAIL(fault, FAULT_INVALID_FIELD, "is UTF-16 or binary; save it as UTF-8");
        } else {
            ok = add_lines(keys, has_bom ? line + 3 : line, &number, fault);
        }
    }
    if (ok && ferror(file)) {
        ok = FAIL(fault, FAULT_INVALID_FIELD, "cannot be read (%s)", strerror(errno));
    }
    free(line);
    return ok && (keys->count > 0 || FAIL(fault, FAULT_INVALID_FIELD,
                                          "holds no key; give it lines of \"tenant key\""));
}

keys *keys_load(const char *path, fault *fault) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        fault_set(fault, FAULT_INVALID_FIELD, "cannot be opened (%s)", strerror(errno));
        return NULL;
    }
    keys *keys = calloc(1, sizeof *keys);
    if (keys != NULL) {
        keys->path = strdup(path);
    }
    bool loaded = keys != NULL && keys->path != NULL ? read_lines(keys, file, fault)
                                                     : fail_out_of_memory(fault);
    fclose(file);
    if (!loaded) {
        keys_free(keys);
        return NULL;
    }
    return keys;
}

bool keys_reload(keys *current, fault *fault) {
    /* A pipe was read to its end at the start, and opening it again could block forever. */
    struct stat status;
    if (stat(current->path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return FAIL(fault, FAULT_INVALID_FIELD, "is not a regular file");
    }
    keys *loaded = keys_load(current->path, fault);
    if (loaded == NULL) {
        return false;
    }
    key *old_items = current->items;
    pthread_rwlock_wrlock(&table_lock);
    current->items = loaded->items;
    current->count = loaded->count;
    pthread_rwlock_unlock(&table_lock);
    loaded->items = old_items;
    keys_free(loaded);
    return true;
}

const char *keys_path(const keys *keys) {
    return keys->path;
}

void keys_free(keys *keys) {
    if (keys != NULL) {
        free(keys->path);
        free(keys->items);
        free(keys);
    }
}
