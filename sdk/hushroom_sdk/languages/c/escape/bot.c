/* Find a handle to be alone on, and go home to it on every odd turn. */
#include "hushroom.h"

#include <stddef.h>

static int home; /* 0 until we have one */

static void start(const hushroom_room *room) { home = 0; }

static int grab(const hushroom_room *room, const hushroom_escape_turn *turn) {
    bool odd = turn->number % 2 == 1;
    if (!odd && home == 0 && turn->other_count == 0) home = turn->held;
    if (odd && home != 0 && home != turn->forbidden) return home;
    /* Keep off home in between, or a visitor could make it forbidden. */
    for (;;) {
        int handle = 1 + hushroom_random(room->players);
        if (handle != turn->forbidden && handle != home) return handle;
    }
}

int main(void) {
    hushroom_escape_bot bot = {.start = start, .grab = grab, .end = NULL};
    return hushroom_run_escape(&bot);
}
