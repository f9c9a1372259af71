#include "telemetry/metrics.h"

#include <selvage/text.h>

#include <stdio.h>

/* The buckets' upper bounds, which range from a pick on a cached mesh to the largest upload. */
static const struct {
    int64_t most_us;
    const char *label;
} BOUNDS[HISTOGRAM_BUCKETS] = {
    {50, "5e-05"},    {100, "0.0001"},  {250, "0.00025"}, {500, "0.0005"},     {1000, "0.001"},
    {2500, "0.0025"}, {5000, "0.005"},  {10000, "0.01"},  {25000, "0.025"},    {50000, "0.05"},
    {100000, "0.1"},  {250000, "0.25"}, {500000, "0.5"},  {1000000, "1"},      {2500000, "2.5"},
    {5000000, "5"},   {10000000, "10"}, {30000000, "30"}, {INT64_MAX, "+Inf"},
};

void histogram_observe(histogram *histogram, int64_t duration_us) {
    size_t bucket = 0;
    while (duration_us > BOUNDS[bucket].most_us) {
        bucket++;
    }
    counter_add(&histogram->buckets[bucket], 1);
    counter_add(&histogram->sum_us, (uint64_t)duration_us);
}

void histogram_add(histogram *total, const histogram *part) {
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        counter_add(&total->buckets[bucket], counter_read(&part->buckets[bucket]));
    }
    counter_add(&total->sum_us, counter_read(&part->sum_us));
}

static void write_comment(buffer *out, const char *kind, const char *name, const char *text) {
    buffer_append_text(out, kind);
    buffer_append_text(out, name);
    buffer_append_text(out, " ");
    buffer_append_text(out, text);
    buffer_append_text(out, "\n");
}

void metric_begin(buffer *out, const metric *metric) {
    write_comment(out, "# HELP ", metric->name, metric->help);
    write_comment(out, "# TYPE ", metric->name, metric->type);
}

static void write_line(buffer *out, const metric *metric, const char *suffix, const char *labels,
                       double value) {
    buffer_append_text(out, metric->name);
    buffer_append_text(out, suffix);
    if (*labels != '\0') {
        buffer_append_text(out, "{");
        buffer_append_text(out, labels);
        buffer_append_text(out, "}");
    }
    char number[SV_DOUBLE_TEXT_SIZE];
    buffer_append_text(out, " ");
    buffer_append(out, number, sv_double_to_text(value, number));
    buffer_append_text(out, "\n");
}

void metric_write_sample(buffer *out, const metric *metric, const char *labels, double value) {
    write_line(out, metric, "", labels, value);
}

void metric_write_histogram(buffer *out, const metric *metric, const char *labels,
                            const histogram *histogram) {
    const char *comma = *labels != '\0' ? "," : "";
    uint64_t count = 0;
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        char bounded[256];
        snprintf(bounded, sizeof bounded, "%s%sle=\"%s\"", labels, comma, BOUNDS[bucket].label);
        count += counter_read(&histogram->buckets[bucket]);
        write_line(out, metric, "_bucket", bounded, (double)count);
    }
    write_line(out, metric, "_sum", labels, (double)counter_read(&histogram->sum_us) / 1e6);
    write_line(out, metric, "_count", labels, (double)count);
}

static void write_alone(buffer *out, const metric *metric, double value) {
    metric_begin(out, metric);
    metric_write_sample(out, metric, "", value);
}

void metric_write_gauge(buffer *out, const char *name, const char *help, double value) {
    write_alone(out, &(metric){name, "gauge", help}, value);
}

void metric_write_counter(buffer *out, const char *name, const char *help, double value) {
    write_alone(out, &(metric){name, "counter", help}, value);
}
