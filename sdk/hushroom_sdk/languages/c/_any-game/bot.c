/* It has the referee make every move. README.md shows the messages, and a legal move. */
#include "hushroom.h"

#include <msgpack.h>

/* One process plays many games, so reset your own state here. */
static void start(const msgpack_object *setup) {}

static void act(const msgpack_object *request, msgpack_packer *move) {
    /* Read the request with hushroom_field, and pack one value as your move, as in:
     *
     *     int turn = (int)hushroom_number(hushroom_field(request, "turn"));
     *     msgpack_pack_int(move, 1 + hushroom_random(turn));
     *
     * For a list, call msgpack_pack_array(move, count), and then pack each item.
     * While nothing is packed, the referee plays its substitute. */
}

int main(void) {
    hushroom_bot bot = {.game = "GAME_NAME", .start = start, .act = act, .end = NULL};
    return hushroom_run(&bot);
}
