#include "telemetry/process_metrics.h"

#include "telemetry/log.h"
#include "telemetry/metrics.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const metric BUILD_INFO = {"selvage_build_info", "gauge", "Always 1; names the version."};

/* Rows of /proc/self/status, which counts in KiB. */
static const struct {
    const char *row;
    const char *name;
    const char *help;
} MEMORY[] = {
    {"VmRSS:", "process_resident_memory_bytes", "Resident memory."},
    {"VmHWM:", "process_resident_memory_peak_bytes", "The most resident memory so far."},
    {"VmSize:", "process_virtual_memory_bytes", "Address space in use."},
};

static void write_memory(buffer *out) {
    FILE *status = fopen("/proc/self/status", "re");
    if (status == NULL) {
        return;
    }
    char line[256];
    while (fgets(line, sizeof line, status) != NULL) {
        for (size_t i = 0; i < sizeof MEMORY / sizeof *MEMORY; i++) {
            size_t length = strlen(MEMORY[i].row);
            if (strncmp(line, MEMORY[i].row, length) == 0) {
                double bytes = 1024 * strtod(line + length, NULL);
                metric_write_gauge(out, MEMORY[i].name, MEMORY[i].help, bytes);
            }
        }
    }
    fclose(status);
}

static double cpu_seconds(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

void process_metrics_write(buffer *out, int64_t started_at_ms) {
    metric_begin(out, &BUILD_INFO);
    metric_write_sample(out, &BUILD_INFO, "version=\"" SV_VERSION "\"", 1);
    metric_write_counter(out, "selvage_log_dropped_lines_total",
                         "Log lines that stderr did not take.", (double)log_output_dropped_lines());
    metric_write_gauge(out, "process_start_time_seconds", "When it started, since 1970.",
                       (double)started_at_ms / 1000);
    metric_write_counter(out, "process_cpu_seconds_total", "User and system time.", cpu_seconds());
    write_memory(out);
}
