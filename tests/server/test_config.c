#include "base/machine.h"
#include "config/config.h"
#include "support/suite.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ARGUMENTS(...) ((char *const[]){__VA_ARGS__, NULL})
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

static char *const NO_ARGUMENTS[] = {NULL};

static void reset_environment(void) {
    clearenv();
    setenv("HOME", "/home/tailor", 1);
}

static config accepted(char *const *arguments) {
    config read;
    fault problem = {.code = FAULT_NONE};
    REQUIRE(config_read(&read, arguments, &problem), "refused: %s", problem.detail);
    return read;
}

static void assert_refused(char *const *arguments, const char *words) {
    config read;
    fault problem = {.code = FAULT_NONE};
    REQUIRE(!config_read(&read, arguments, &problem), "accepted, for want of \"%s\"", words);
    REQUIRE(strstr(problem.detail, words) != NULL, "\"%s\" lacks \"%s\"", problem.detail, words);
}

static void assert_listens_on(const config *read, const char *wanted) {
    char text[ADDRESS_TEXT_SIZE];
    address_format(&read->listen, text);
    ck_assert_str_eq(text, wanted);
}

START_TEST(defaults_are_the_documented_ones) {
    config read = accepted(NO_ARGUMENTS);
    ck_assert_int_eq(read.command, COMMAND_SERVE);
    assert_listens_on(&read, "127.0.0.1:8080");
    ck_assert_str_eq(read.store, "sqlite:/home/tailor/.local/state/selvage/store.db");
    ck_assert_uint_eq(read.cache_bytes, machine_default_cache(machine_memory(read.threads)));
    ck_assert_uint_eq(read.timeout_seconds, 30);
    ck_assert_uint_eq(read.max_store_bytes, 53687091200);
    ck_assert_uint_eq(read.max_upload_bytes, 268435456);
    ck_assert_uint_eq(read.max_triangles, 20000000);
    ck_assert_uint_eq(read.max_drape_triangles, 200000);
    ck_assert_uint_eq(read.drape_timeout_seconds, 300);
    ck_assert_int_eq(read.session_ttl_ms, 2592000000);
    ck_assert_uint_eq(read.cors_origins.count, 0);
    ck_assert(!read.no_auth && !read.full_durability);
    config_free(&read);
}
END_TEST

START_TEST(every_flag_is_read_in_both_spellings) {
    config read = accepted(ARGUMENTS("--listen=[::]:0", "--store", "memory", "--store=sqlite:a=b",
                                     "--threads", "3", "--cache-bytes=64k", "--max-store-bytes",
                                     "1T", "--max-upload-bytes", "1000", "--max-triangles=5K",
                                     "--no-auth", "--session-ttl", "15m", "--durability=full"));
    ck_assert(read.full_durability);
    assert_listens_on(&read, "[::]:0");
    ck_assert_str_eq(read.store, "sqlite:a=b");
    ck_assert_uint_eq(read.threads, 3);
    ck_assert_uint_eq(read.cache_bytes, 65536);
    ck_assert_uint_eq(read.max_store_bytes, 1099511627776);
    ck_assert_uint_eq(read.max_upload_bytes, 1000);
    ck_assert_uint_eq(read.max_triangles, 5000);
    ck_assert_int_eq(read.session_ttl_ms, 900000);
    config_free(&read);
}
END_TEST

START_TEST(a_flag_wins_over_its_variable) {
    setenv("SELVAGE_THREADS", "not read", 1);
    setenv("SELVAGE_SESSION_TTL", "90", 1);
    setenv("SELVAGE_LISTEN", "", 1);
    setenv("SELVAGE_CORS_ORIGIN", "https://a.example", 1);
    config read = accepted(ARGUMENTS("--threads", "7", "--cors-origin", "https://b.example",
                                     "--cors-origin=http://[::1]:3000"));
    ck_assert_uint_eq(read.threads, 7);
    ck_assert_int_eq(read.session_ttl_ms, 90000);
    assert_listens_on(&read, "127.0.0.1:8080");
    ck_assert_uint_eq(read.cors_origins.count, 2);
    ck_assert_str_eq(read.cors_origins.items[0], "https://b.example");
    ck_assert_str_eq(read.cors_origins.items[1], "http://[::1]:3000");
    config_free(&read);
    assert_refused(NO_ARGUMENTS, "SELVAGE_THREADS takes");
}
END_TEST

START_TEST(a_variable_lists_origins_with_commas) {
    setenv("SELVAGE_CORS_ORIGIN", "https://A.example, http://b.example:81,*,", 1);
    config read = accepted(NO_ARGUMENTS);
    ck_assert_uint_eq(read.cors_origins.count, 3);
    ck_assert_str_eq(read.cors_origins.items[0], "https://a.example");
    ck_assert_str_eq(read.cors_origins.items[1], "http://b.example:81");
    config_free(&read);
}
END_TEST

static char *const BAD_VALUES[][2] = {
    {"--listen", "8080"},
    {"--listen", ":8080"},
    {"--listen", "127.0.0.1:"},
    {"--listen", "127.0.0.1:65536"},
    {"--listen", "127.0.0.1:-1"},
    {"--listen", "::1:80"},
    {"--listen", "[]:80"},
    {"--listen", "tailor.example:80"},
    {"--store", "panels.db"},
    {"--store", "sqlite:"},
    {"--threads", "0"},
    {"--threads", "257"},
    {"--threads", "2x"},
    {"--cache-bytes", ""},
    {"--cache-bytes", "-1"},
    {"--cache-bytes", "1.5G"},
    {"--max-store-bytes", "17179869185G"},
    {"--max-upload-bytes", "99999999999999999999999"},
    {"--max-triangles", "251M"},
    {"--session-ttl", "0"},
    {"--session-ttl", "2w"},
    {"--session-ttl", "36501d"},
    {"--cors-origin", ""},
    {"--cors-origin", "app.example"},
    {"--cors-origin", "https://app.example/"},
    {"--cors-origin", "https://*.example"},
};

START_TEST(a_bad_value_names_its_flag) {
    char words[64];
    snprintf(words, sizeof words, "%s takes", BAD_VALUES[_i][0]);
    assert_refused(ARGUMENTS(BAD_VALUES[_i][0], BAD_VALUES[_i][1]), words);
}
END_TEST

START_TEST(bad_arguments_are_named) {
    assert_refused(ARGUMENTS("--thread", "2"), "\"--thread\" is not a flag");
    assert_refused(ARGUMENTS("panel.obj"), "\"panel.obj\" is not a flag");
    assert_refused(ARGUMENTS("--threads"), "--threads needs a value");
    assert_refused(ARGUMENTS("--store", "--no-auth"), "--store needs a value");
    assert_refused(ARGUMENTS("--durability=some"), "--durability takes normal or full");
    assert_refused(ARGUMENTS("--no-auth=maybe"), "--no-auth takes");
}
END_TEST

START_TEST(loopback_needs_no_switch) {
    char *const forms[][2] = {
        {"localhost:1", "127.0.0.1:1"},
        {"127.8.9.1:65535", "127.8.9.1:65535"},
        {"[0::1]:80", "[::1]:80"},
    };
    for (int index = 0; index < COUNT_OF(forms); index++) {
        config read = accepted(ARGUMENTS("--listen", forms[index][0]));
        assert_listens_on(&read, forms[index][1]);
        config_free(&read);
    }
}
END_TEST

START_TEST(beyond_loopback_needs_no_auth) {
    assert_refused(ARGUMENTS("--listen", "0.0.0.0:80"), "--no-auth");
    assert_refused(ARGUMENTS("--listen", "[::]:80"), "--no-auth");
    setenv("SELVAGE_NO_AUTH", "0", 1);
    assert_refused(ARGUMENTS("--listen", "192.0.2.1:80"), "--no-auth");
    setenv("SELVAGE_NO_AUTH", "1", 1);
    config read = accepted(ARGUMENTS("--listen", "0.0.0.0:80"));
    assert_listens_on(&read, "0.0.0.0:80");
    config_free(&read);
}
END_TEST

START_TEST(help_and_version_work_whatever_else_is_wrong) {
    setenv("SELVAGE_THREADS", "many", 1);
    ck_assert_int_eq(accepted(ARGUMENTS("--what", "--help")).command, COMMAND_HELP);
    ck_assert_int_eq(accepted(ARGUMENTS("--version")).command, COMMAND_VERSION);
}
END_TEST

START_TEST(the_default_store_follows_xdg) {
    setenv("XDG_STATE_HOME", "/var/state", 1);
    config read = accepted(NO_ARGUMENTS);
    ck_assert_str_eq(read.store, "sqlite:/var/state/selvage/store.db");
    config_free(&read);

    setenv("XDG_STATE_HOME", "relative", 1);
    unsetenv("HOME");
    assert_refused(NO_ARGUMENTS, "pass --store");
}
END_TEST

START_TEST(the_default_threads_follow_affinity) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    config read = accepted(NO_ARGUMENTS);
    ck_assert_uint_eq(read.threads, 1);
    config_free(&read);
}
END_TEST

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    REQUIRE(file != NULL, "cannot write %s", path);
    fputs(text, file);
    fclose(file);
}

START_TEST(the_tightest_cgroup_memory_limit_counts) {
    char root[] = "/tmp/selvage-cgroup-XXXXXX";
    ck_assert(mkdtemp(root) != NULL && chdir(root) == 0 && mkdir("pod", 0700) == 0);
    write_file("memory.max", "max\n");
    ck_assert_uint_eq(machine_memory_limit(root, "/pod/box"), UINT64_MAX);
    write_file("pod/memory.max", "5000000000\n");
    ck_assert_uint_eq(machine_memory_limit(root, "/pod/box"), 5000000000);
    write_file("memory.max", "4000\n");
    ck_assert_uint_eq(machine_memory_limit(root, "/pod/box"), 4000);
    ck_assert(remove("pod/memory.max") == 0 && remove("pod") == 0 && remove("memory.max") == 0);
    ck_assert_int_eq(remove(root), 0);
}
END_TEST

START_TEST(the_cache_and_the_budget_share_the_memory) {
    ck_assert_uint_eq(machine_default_cache(1000), 250);
    ck_assert_uint_eq(machine_default_cache(UINT64_C(64) << 30), UINT64_C(2) << 30);
    ck_assert_uint_eq(machine_default_budget(1000, 250), 550);
    ck_assert_uint_eq(machine_default_budget(1000, 5000), 250);
}
END_TEST

START_TEST(the_tightest_cgroup_quota_counts) {
    char root[] = "/tmp/selvage-cgroup-XXXXXX";
    ck_assert(mkdtemp(root) != NULL && chdir(root) == 0);
    ck_assert(mkdir("pod", 0700) == 0 && mkdir("cpu", 0700) == 0);
    ck_assert_uint_eq(machine_cpu_quota(root, "/pod/box"), UINT_MAX);

    write_file("cpu.max", "max 100000\n");
    write_file("pod/cpu.max", "450000 100000\n");
    ck_assert_uint_eq(machine_cpu_quota(root, "/"), UINT_MAX);
    ck_assert_uint_eq(machine_cpu_quota(root, "/pod/box"), 5);
    write_file("cpu.max", "300000 100000\n");
    ck_assert_uint_eq(machine_cpu_quota(root, "/pod"), 3);

    write_file("cpu/cpu.cfs_period_us", "100000\n");
    write_file("cpu/cpu.cfs_quota_us", "-1\n");
    ck_assert_uint_eq(machine_cpu_quota(root, "/"), 3);
    write_file("cpu/cpu.cfs_quota_us", "50000\n");
    ck_assert_uint_eq(machine_cpu_quota(root, "/"), 1);

    const char *made[] = {
        "cpu/cpu.cfs_quota_us",
        "cpu/cpu.cfs_period_us",
        "cpu",
        "pod/cpu.max",
        "pod",
        "cpu.max",
        root,
    };
    for (int index = 0; index < COUNT_OF(made); index++) {
        remove(made[index]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, reset_environment, NULL);
    tcase_add_test(tests, defaults_are_the_documented_ones);
    tcase_add_test(tests, every_flag_is_read_in_both_spellings);
    tcase_add_test(tests, a_flag_wins_over_its_variable);
    tcase_add_test(tests, a_variable_lists_origins_with_commas);
    tcase_add_loop_test(tests, a_bad_value_names_its_flag, 0, COUNT_OF(BAD_VALUES));
    tcase_add_test(tests, bad_arguments_are_named);
    tcase_add_test(tests, loopback_needs_no_switch);
    tcase_add_test(tests, beyond_loopback_needs_no_auth);
    tcase_add_test(tests, help_and_version_work_whatever_else_is_wrong);
    tcase_add_test(tests, the_default_store_follows_xdg);
    tcase_add_test(tests, the_default_threads_follow_affinity);
    tcase_add_test(tests, the_tightest_cgroup_memory_limit_counts);
    tcase_add_test(tests, the_cache_and_the_budget_share_the_memory);
    tcase_add_test(tests, the_tightest_cgroup_quota_counts);
}
