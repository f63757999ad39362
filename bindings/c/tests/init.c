/*
 * The ways to choose backends, each in a process of its own. The CPU's plugin is by the library,
 * and the argument is a folder with those of the simulated GPUs `narrow` and `sim`.
 */

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static const char *const CPU[] = {"cpu"}, *const SIM[] = {"sim"};
static const char *gpus;

static bool has(ins_device_kind kind) {
    bool found = false;
    OK(ins_has_device(kind, &found));
    return found;
}

/* Whether the devices are those with these names, in order, with a space after each. */
static bool are_devices(const char *expected) {
    char names[256] = "";
    ins_value *devices = NULL, *device = NULL;
    const char *name = NULL;
    size_t count = 0;
    OK(ins_call("devices", NULL, 0, &devices));
    OK(ins_length(devices, &count));
    for (size_t at = 0; at < count; at++) {
        OK(ins_item(devices, at, &device));
        OK(ins_get_text(device, &name));
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s ", name);
    }
    return strcmp(names, expected) == 0;
}

static bool makes_arrays_on(const char *expected) {
    ins_value *x = NULL;
    const char *device = NULL;
    OK(ins_call("ones", INS_ARGS(ins_int(2), ins_text("int32")), &x));
    OK(ins_array_device(x, &device));
    return prints(x, "[1 1]") && strcmp(device, expected) == 0;
}

static bool is_open(const char *library) {
    char line[4096];
    bool found = false;
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps != NULL);
    while (fgets(line, sizeof line, maps)) {
        found = found || strstr(line, library);
    }
    fclose(maps);
    return found;
}

static void no_call(void) {
    CHECK(ins_is_initialized() && makes_arrays_on("cpu"));
    OK(ins_init_with(NULL, 0));
    CHECK(are_devices("cpu narrow:0 "));
}

static void discovery(void) {
    OK(ins_init());
    CHECK(has(INS_CPU) && has(INS_GPU) && are_devices("cpu narrow:0 ") && makes_arrays_on("cpu"));
    OK(ins_set_device("gpu"));
    CHECK(makes_arrays_on("narrow:0"));
}

static void nothing(void) {
    OK(ins_init_with(NULL, 0));
    CHECK(!has(INS_CPU) && !has(INS_GPU) && are_devices("") && !is_open("_backend"));
    CHECK(ins_call("ones", INS_ARGS(ins_int(2)), NULL) == INS_ERROR_DEVICE);
}

static void cpu_only(void) {
    OK(ins_init_with(CPU, 1));
    CHECK(has(INS_CPU) && !has(INS_GPU) && are_devices("cpu "));
    CHECK(is_open("cpu_backend") && !is_open("sim_backend") && !is_open("narrow_backend"));
}

static void several(void) {
    OK(ins_init_with((const char *[]){"cpu", "sim", "narrow"}, 3));
    CHECK(are_devices("cpu sim:0 narrow:0 "));
}

static void gpu_only(void) {
    OK(ins_init_with(SIM, 1));
    CHECK(!has(INS_CPU) && has(INS_GPU) && makes_arrays_on("sim:0") && !is_open("cpu_backend"));
}

static void *choose_again(void *unused) {
    OK(ins_init_with(SIM, 1));
    return unused;
}

static void again(void) {
    pthread_t thread;
    OK(ins_init_with(CPU, 1));
    OK(ins_init());
    CHECK(pthread_create(&thread, NULL, choose_again, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    CHECK(are_devices("cpu "));
}

static void after_a_failure(void) {
    FAILS(INS_ERROR_LOAD, "Failed to load GPU backend: acme",
          ins_init_with((const char *[]){"cpu", "acme"}, 2));
    FAILS(INS_ERROR_MISUSE, "null", ins_init_with((const char *[]){"cpu", NULL}, 2));
    FAILS(INS_ERROR_MISUSE, "null", ins_init_with(NULL, 1));
    OK(ins_init_with(SIM, 1));
    CHECK(are_devices("sim:0 "));
}

static void loading_later(void) {
    bool found = false;
    OK(ins_init_with(CPU, 1));
    CHECK(makes_arrays_on("cpu") && !has(INS_GPU));
    FAILS(INS_ERROR_LOAD, "acme", ins_load_backend("acme"));
    FAILS(INS_ERROR_MISUSE, "`kind`", ins_has_device(2, &found));
    OK(ins_load_backend("sim"));
    CHECK(has(INS_GPU) && are_devices("cpu sim:0 "));
}

static void search_path(void) {
    CHECK(unsetenv("INSIGHT_BACKEND_PATH") == 0);
    FAILS(INS_ERROR_LOAD, "sim", ins_init_with(SIM, 1));
    OK(ins_add_backend_search_path(gpus));
    OK(ins_init_with(SIM, 1));
    CHECK(are_devices("sim:0 "));
}

int main(int count, char **arguments) {
    void (*const rows[])(void) = {
        no_call,  discovery, nothing,         cpu_only,      several,
        gpu_only, again,     after_a_failure, loading_later, search_path,
    };
    CHECK(count == 2 && setenv("INSIGHT_BACKEND_PATH", gpus = arguments[1], 1) == 0);
    CHECK(unsetenv("INSIGHT_BACKENDS") == 0 && unsetenv("INSIGHT_DEVICE") == 0 && chdir("/") == 0);
    for (size_t at = 0; at < sizeof rows / sizeof *rows; at++) {
        int status = -1;
        pid_t child = fork();
        if (child == 0) {
            rows[at]();
            exit(EXIT_SUCCESS);
        }
        CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    }
    puts("Each way to choose backends works");
    return 0;
}
