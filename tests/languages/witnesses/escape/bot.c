#include "hushroom.h"

#include <stdio.h>

static void start(const hushroom_room *room) {
    printf("start %u %d %s %d\n", room->seed, room->players,
           room->coordinated ? "coordinated" : "independent", room->max_turns);
}

static int grab(const hushroom_room *room, const hushroom_escape_turn *turn) {
    printf("grab %d %d %d %d :", turn->number, turn->held, turn->forbidden, turn->time_ms);
    for (int i = 0; i < turn->other_count; i++) printf(" %d", turn->others[i]);
    printf("\n");
    if (turn->number == 2) hushroom_give_up("no idea");
    return 2;
}

static void end(const hushroom_result *result) {
    if (result->counts) printf("end %s %g\n", result->outcome, result->score);
    else printf("end %s none\n", result->outcome);
}

int main(void) {
    hushroom_escape_bot bot = {start, grab, end};
    return hushroom_run_escape(&bot);
}
