#include "store/encoding/row.h"

#include <endian.h>
#include <stdlib.h>

enum {
    CHECKSUM_WORDS = 2
};

/* To little-endian, or back. */
static void copy_words(char *to, const char *from, size_t count, size_t width) {
    if (BYTE_ORDER == LITTLE_ENDIAN) {
        memcpy(to, from, count * width);
        return;
    }
    for (size_t i = 0; i < count * width; i++) {
        to[i] = from[i - i % width + (width - 1 - i % width)];
    }
}

/* Fletcher's two running sums, over 32-bit words: enough for accidents, at the speed of a copy. */
static void compute_checksum(const char *bytes, size_t size, uint64_t sums[CHECKSUM_WORDS]) {
    uint64_t plain = size;
    uint64_t weighted = 0;
    size_t at = 0;
    for (; at + sizeof(uint32_t) <= size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, bytes + at, sizeof word);
        plain += le32toh(word);
        weighted += plain;
    }
    for (; at < size; at++) {
        plain += (unsigned char)bytes[at];
        weighted += plain;
    }
    sums[0] = plain;
    sums[1] = weighted;
}

void row_begin(buffer *row) {
    row->size = 0;
    row_put_u32(row, ROW_VERSION);
}

void row_put_words(buffer *row, const void *words, size_t count, size_t width) {
    char *room = buffer_reserve(row, count * width);
    if (room != NULL) {
        copy_words(room, words, count, width);
        row->size += count * width;
    }
}

void row_put_u32(buffer *row, uint32_t value) {
    row_put_words(row, &value, 1, sizeof value);
}

void row_put_double(buffer *row, double value) {
    row_put_words(row, &value, 1, sizeof value);
}

void row_put_text(buffer *row, const char *text) {
    size_t length = strlen(text);
    row_put_u32(row, (uint32_t)length);
    buffer_append(row, text, length);
}

bool row_seal(buffer *row, sql_value *value, fault *fault) {
    uint64_t sums[CHECKSUM_WORDS];
    compute_checksum(row->bytes, row->size, sums);
    row_put_words(row, sums, CHECKSUM_WORDS, sizeof *sums);
    *value = sql_blob(row->bytes, row->size);
    return !row->failed || fail_out_of_memory(fault);
}

row_reader row_open(sql_value value) {
    uint64_t stored[CHECKSUM_WORDS];
    uint64_t computed[CHECKSUM_WORDS];
    if (value.size < sizeof stored) {
        return (row_reader){.damaged = true};
    }
    row_reader reader = {.next = value.bytes, .left = value.size - sizeof stored};
    copy_words((char *)stored, value.bytes + reader.left, CHECKSUM_WORDS, sizeof *stored);
    compute_checksum(value.bytes, reader.left, computed);
    reader.damaged = memcmp(stored, computed, sizeof stored) != 0;
    reader.version = row_get_enum(&reader, ROW_VERSION + 1);
    reader.damaged |= reader.version == 0;
    return reader;
}

void row_get_words(row_reader *reader, void *words, size_t count, size_t width) {
    size_t size = count * width;
    if (reader->damaged || size > reader->left) {
        reader->damaged = true;
        memset(words, 0, size);
        return;
    }
    copy_words(words, reader->next, count, width);
    reader->next += size;
    reader->left -= size;
}

void row_skip(row_reader *reader, size_t size) {
    reader->damaged |= size > reader->left;
    if (!reader->damaged) {
        reader->next += size;
        reader->left -= size;
    }
}

uint32_t row_get_u32(row_reader *reader) {
    uint32_t value = 0;
    row_get_words(reader, &value, 1, sizeof value);
    return value;
}

uint32_t row_get_below(row_reader *reader, uint32_t limit) {
    uint32_t value = row_get_u32(reader);
    if (value >= limit) {
        reader->damaged = true;
        return 0;
    }
    return value;
}

uint32_t row_get_enum(row_reader *reader, uint32_t count) {
    uint32_t value = row_get_u32(reader);
    if (value >= count) {
        reader->newer = true;
        reader->damaged = true;
        return 0;
    }
    return value;
}

bool row_get_bool(row_reader *reader) {
    return row_get_below(reader, 2) == 1;
}

double row_get_double(row_reader *reader) {
    double value = 0;
    row_get_words(reader, &value, 1, sizeof value);
    return value;
}

void row_get_text(row_reader *reader, char *text, size_t capacity) {
    uint32_t length = row_get_below(reader, (uint32_t)capacity);
    row_get_words(reader, text, length, 1);
    text[length] = '\0';
}

/* Each element takes a byte of the row at least. One is spare, to end a text. */
void *row_get_new_array(row_reader *reader, uint32_t *count, size_t element_size) {
    uint32_t wanted = row_get_below(reader, (uint32_t)reader->left);
    void *array = calloc((size_t)wanted + 1, element_size);
    *count = array != NULL ? wanted : 0;
    reader->out_of_memory |= array == NULL;
    return array;
}

char *row_get_new_text(row_reader *reader) {
    uint32_t length = 0;
    char *text = row_get_new_array(reader, &length, 1);
    if (text != NULL) {
        row_get_words(reader, text, length, 1);
    }
    return text;
}

bool row_finish(const row_reader *reader, const char *what, fault *fault) {
    if (reader->out_of_memory) {
        return fail_out_of_memory(fault);
    }
    if (reader->newer) {
        return fail_newer(what, fault);
    }
    return (!reader->damaged && reader->left == 0) || fail_damaged(what, fault);
}

bool fail_damaged(const char *what, fault *fault) {
    const char *fix = strcmp(what, "mesh") == 0 ? "upload or sew it again" : "delete it";
    return FAIL(fault, FAULT_STORE_DAMAGED,
                "the stored %s is damaged; %s, or restore the store from a backup", what, fix);
}

bool fail_newer(const char *what, fault *fault) {
    return FAIL(fault, FAULT_STORE_NEWER,
                "a newer version of selvaged stored this %s, which is intact; "
                "upgrade this daemon to use it",
                what);
}
