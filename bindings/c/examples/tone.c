/* Finds the pitch of a tone in noise, on a GPU if there is one. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <insight.h>

enum { RATE = 8000, SEGMENT = 400 };

static void check(ins_status status) {
    if (status != INS_OK) {
        fprintf(stderr, "%s\n", ins_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    static float samples[RATE];
    for (int at = 0; at < RATE; at++) {
        samples[at] = (float)(sin(2 * acos(-1) * 440 * at / RATE) + 4.0 * rand() / RAND_MAX);
    }

    ins_value *x, *spectrum, *power, *peak;
    const size_t shape[] = {RATE};
    check(ins_array_from_memory(samples, sizeof samples, INS_FLOAT32, shape, 1, INS_ROW_MAJOR,
                                "best", &x));
    check(ins_call("signal.welch",
                   INS_ARGS(ins_ref(x), ins_float(RATE), ins_named("nperseg", ins_int(SEGMENT))),
                   &spectrum));
    check(ins_item(spectrum, 1, &power));
    check(ins_call("argmax", INS_ARGS(ins_ref(power)), &peak));

    int64_t bin;
    const char *device;
    check(ins_get_int(peak, &bin));
    check(ins_array_device(x, &device));
    printf("On %s, the tone is at %d Hz\n", device, (int)bin * RATE / SEGMENT);

    ins_release(peak);
    ins_release(power);
    ins_release(spectrum);
    ins_release(x);
    return 0;
}
