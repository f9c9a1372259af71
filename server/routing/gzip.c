#include "routing/gzip.h"

#include "routing/accept.h"

#include <inttypes.h>
#include <strings.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WRAPPER = 16, /* added to a window's bits */
    LEAST_WINDOW_BITS = 11,
    STEP_BYTES = 16 << 10,
    LARGE_ANSWER_BYTES = 2 << 10,
};

bool gzip_request_is_encoded(const request *request) {
    const char *encoding = request->headers[HEADER_CONTENT_ENCODING];
    return encoding != NULL && *encoding != '\0' && strcasecmp(encoding, "identity") != 0 &&
           request->body.size > 0;
}

/* Runs zlib once over a step of the input, and moves both sides on. */
static int run_step(z_stream *stream, int (*run)(z_stream *, int), sv_span *input, buffer *output) {
    char *room = buffer_reserve(output, STEP_BYTES);
    if (room == NULL) {
        return Z_MEM_ERROR;
    }
    uInt offered = input->size < STEP_BYTES ? (uInt)input->size : STEP_BYTES;
    stream->next_in = (const Bytef *)input->start;
    stream->avail_in = offered;
    stream->next_out = (Bytef *)room;
    stream->avail_out = STEP_BYTES;
    int result = run(stream, run == deflate && offered == input->size ? Z_FINISH : Z_NO_FLUSH);
    size_t taken = offered - stream->avail_in;
    *input = (sv_span){input->start + taken, input->size - taken};
    output->size += STEP_BYTES - stream->avail_out;
    return result;
}

static bool inflate_members(z_stream *stream, const request *request, task *task, buffer *body) {
    sv_span input = request->body;
    int result = Z_OK;
    while (result == Z_OK) {
        result = run_step(stream, inflate, &input, body);
        if (body->size > request->max_body_bytes) {
            return FAIL(&task->fault, FAULT_TOO_LARGE,
                        "the body unpacks to more than %" PRIu64 " bytes; send less",
                        request->max_body_bytes);
        }
        if (result == Z_STREAM_END && input.size > 0) {
            result = inflateReset(stream);
        }
    }
    if (result == Z_MEM_ERROR) {
        return fail_out_of_memory(&task->fault);
    }
    if (result != Z_STREAM_END) {
        return FAIL(&task->fault, FAULT_MALFORMED_REQUEST,
                    "Content-Encoding is gzip, but the body cannot be unpacked (%s near byte %zu); "
                    "with curl, send it by --data-binary",
                    stream->msg != NULL ? stream->msg : "it ends early",
                    request->body.size - input.size);
    }
    return true;
}

bool gzip_decode_request(const request *request, task *task, buffer *body) {
    const char *encoding = request->headers[HEADER_CONTENT_ENCODING];
    if (strcasecmp(encoding, "gzip") != 0 && strcasecmp(encoding, "x-gzip") != 0) {
        return FAIL(&task->fault, FAULT_UNKNOWN_FORMAT,
                    "the Content-Encoding \"%.40s\" cannot be read; use gzip, or none", encoding);
    }
    z_stream stream = {0};
    if (inflateInit2(&stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK) {
        return fail_out_of_memory(&task->fault);
    }
    bool decoded = inflate_members(&stream, request, task, body);
    inflateEnd(&stream);
    return decoded;
}

bool gzip_is_accepted(const request *request) {
    return accept_header_allows(request->headers[HEADER_ACCEPT_ENCODING], "gzip");
}

static bool is_text(const char *content_type) {
    return content_type != NULL &&
           (strncmp(content_type, "text/", 5) == 0 || strstr(content_type, "json") != NULL ||
            strcmp(content_type, "model/obj") == 0);
}

/* Sizes zlib's tables to the answer. At full size they take 256 KiB, and clearing them would take
 * longer than compressing a small answer. */
static bool start_deflating(z_stream *stream, size_t size) {
    int window_bits = LEAST_WINDOW_BITS;
    while (window_bits < MAX_WBITS && size >> window_bits > 0) {
        window_bits++;
    }
    int memory_level = window_bits - 7; /* zlib's default, at the largest window */
    return deflateInit2(stream, Z_BEST_SPEED, Z_DEFLATED, window_bits + GZIP_WRAPPER, memory_level,
                        Z_DEFAULT_STRATEGY) == Z_OK;
}

void gzip_encode_response(const request *request, response *response) {
    bool is_compressible = !response->encoding_is_settled &&
                           response->body.size >= LARGE_ANSWER_BYTES &&
                           is_text(response->content_type);
    /* A 304 must have the Vary of its 200, whose size it does not know, so every read has it. */
    if (is_compressible || request_is_read(request)) {
        response_add_header(response, "Vary", "Accept-Encoding");
    }
    if (!is_compressible) {
        return;
    }
    z_stream stream = {0};
    if (!gzip_is_accepted(request) || !start_deflating(&stream, response->body.size)) {
        return;
    }
    sv_span input = {response->body.bytes, response->body.size};
    buffer packed = {0};
    int result = Z_OK;
    while (result == Z_OK) {
        result = run_step(&stream, deflate, &input, &packed);
    }
    deflateEnd(&stream);
    if (result != Z_STREAM_END) {
        buffer_free(&packed);
        return;
    }
    buffer_free(&response->body);
    response->body = packed;
    response_add_header(response, "Content-Encoding", "gzip");
}
