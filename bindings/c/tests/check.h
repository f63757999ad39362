/* What the test programs share. A check that fails says where, and ends the process. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <insight.h>

#define CHECK(truth) check(truth, #truth, __FILE__, __LINE__)
#define OK(call) CHECK((call) == INS_OK)
/* That a call gives a status, and a message with some words in it. */
#define FAILS(status, words, call) CHECK((call) == (status) && strstr(ins_last_error(), words))

static inline void check(bool truth, const char *source, const char *file, int line) {
    if (!truth) {
        fprintf(stderr, "%s:%d: %s\nThe last error: %s\n", file, line, source, ins_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Whether a handle has some text or name. This releases it. */
static inline bool is_text(ins_value *value, const char *expected) {
    const char *text = NULL;
    OK(ins_get_text(value, &text));
    bool is_same = strcmp(text, expected) == 0;
    if (!is_same) {
        fprintf(stderr, "It is: %s\n", text);
    }
    OK(ins_release(value));
    return is_same;
}

static inline bool prints(ins_value *array, const char *expected) {
    ins_value *text = NULL;
    OK(ins_format(array, &text));
    return is_text(text, expected);
}
