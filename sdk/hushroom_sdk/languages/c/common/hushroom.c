/* Hushroom's SDK for C and C++. hushroom.h describes it. */
#include "hushroom.h"

#include <errno.h>
#include <msgpack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

typedef const msgpack_object *value;

/* How the message loop plays one game. `act` calls begin_move and packs a move, or gives up. */
typedef struct {
    const char *name;
    void (*start)(value setup);
    void (*act)(value request);
    void (*end)(const hushroom_result *result);
} game;

static msgpack_sbuffer outgoing;
static msgpack_packer packer;
static char given_up[500]; /* the reason, or empty */
static uint64_t random_state;

static void quit(const char *what, const char *detail) {
    fprintf(stderr, "hushroom: %s%s\n", what, detail);
    exit(1);
}

int hushroom_random(int bound) {
    if (bound < 1) quit("hushroom_random needs a bound of at least 1", "");
    uint64_t bits = random_state += 0x9e3779b97f4a7c15u; /* SplitMix64 */
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (int)((bits ^ bits >> 31) % (uint64_t)bound);
}

void hushroom_shuffle(int *items, int count) {
    for (int last = count - 1; last > 0; last--) {
        int other = hushroom_random(last + 1), item = items[other];
        items[other] = items[last];
        items[last] = item;
    }
}

void hushroom_give_up(const char *reason) {
    snprintf(given_up, sizeof given_up, "%s", reason && *reason ? reason : "no reason given");
    size_t length = strlen(given_up);
    if (length == sizeof given_up - 1) /* the cut may have split a UTF-8 character */
        while (length > 1 && given_up[length - 1] & 0x80) given_up[--length] = '\0';
}

/* Reading messages */

static bool is_text(value item, const char *text) {
    return item->type == MSGPACK_OBJECT_STR && item->via.str.size == strlen(text) &&
           memcmp(item->via.str.ptr, text, item->via.str.size) == 0;
}

static value field(value map, const char *key) {
    static const msgpack_object nil = {.type = MSGPACK_OBJECT_NIL};
    for (uint32_t i = 0; map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++)
        if (is_text(&map->via.map.ptr[i].key, key)) return &map->via.map.ptr[i].val;
    return &nil;
}

value hushroom_field(value map, const char *key) { return field(map, key); }

double hushroom_number(value item) {
    switch (item->type) {
    case MSGPACK_OBJECT_BOOLEAN: return item->via.boolean;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: return (double)item->via.u64;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return (double)item->via.i64;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: return item->via.f64;
    default: return 0;
    }
}

static int64_t integer(value map, const char *key, int64_t if_nil) {
    value item = field(map, key);
    return item->type == MSGPACK_OBJECT_NIL ? if_nil : item->via.i64;
}

static const char *copy_text(value item, char *text, size_t room) {
    snprintf(text, room, "%.*s", (int)item->via.str.size, item->via.str.ptr);
    return text;
}

/* Parameters, copied from `start`, which the next message overwrites */

typedef struct {
    char *name, *text;
    double number;
} parameter;

static parameter *parameters;
static uint32_t parameter_count;

static char *new_text(value item) {
    char *text = (char *)malloc(item->via.str.size + 1);
    if (!text) quit("out of memory", "");
    copy_text(item, text, item->via.str.size + 1);
    return text;
}

static void keep_parameters(value map) {
    for (uint32_t i = 0; i < parameter_count; i++) free(parameters[i].name), free(parameters[i].text);
    free(parameters);
    parameter_count = map->type == MSGPACK_OBJECT_MAP ? map->via.map.size : 0;
    parameters = (parameter *)calloc(parameter_count + 1, sizeof *parameters);
    if (!parameters) quit("out of memory", "");
    for (uint32_t i = 0; i < parameter_count; i++) {
        value item = &map->via.map.ptr[i].val;
        parameters[i].name = new_text(&map->via.map.ptr[i].key);
        if (item->type == MSGPACK_OBJECT_STR) parameters[i].text = new_text(item);
        else parameters[i].number = hushroom_number(item);
    }
}

static const parameter *find_parameter(const char *name, bool text) {
    for (uint32_t i = 0; i < parameter_count; i++)
        if (!strcmp(parameters[i].name, name) && text == !!parameters[i].text) return &parameters[i];
    quit(text ? "bot.toml declares no text called " : "bot.toml declares no number called ", name);
    return NULL;
}

double hushroom_parameter(const char *name) { return find_parameter(name, false)->number; }

const char *hushroom_text_parameter(const char *name) { return find_parameter(name, true)->text; }

/* Writing messages */

static void pack_text(const char *text) {
    msgpack_pack_str(&packer, strlen(text));
    msgpack_pack_str_body(&packer, text, strlen(text));
}

static void begin_message(const char *type, int more_keys) {
    msgpack_sbuffer_clear(&outgoing);
    msgpack_pack_map(&packer, 1 + more_keys);
    pack_text("type");
    pack_text(type);
}

static void begin_reply(value request, int more_keys) {
    begin_message("move", 2 + more_keys);
    pack_text("id");
    msgpack_pack_int64(&packer, integer(request, "id", 0));
    pack_text("move");
}

static void begin_move(value request) { begin_reply(request, *given_up ? 1 : 0); }

static void send_message(void *socket) {
    while (zmq_send(socket, outgoing.data, outgoing.size, 0) < 0)
        if (errno != EINTR) quit("cannot send: ", zmq_strerror(errno));
}

/* The message loop */

static void set_key(void *socket, int option, const char *variable) {
    const char *key = getenv(variable);
    if (key && *key && zmq_setsockopt(socket, option, key, strlen(key) + 1) < 0)
        quit("this libzmq refuses the key in ", variable);
}

static void *connect_and_greet(void *context) {
    const char *endpoint = getenv("HUSHROOM_ENDPOINT"), *token = getenv("HUSHROOM_TOKEN");
    if (!endpoint || !token) quit("a bot is started by the referee. Try: hushroom check --help", "");
    void *socket = zmq_socket(context, ZMQ_DEALER);
    int linger = 0;
    zmq_setsockopt(socket, ZMQ_LINGER, &linger, sizeof linger);
    set_key(socket, ZMQ_CURVE_SERVERKEY, "HUSHROOM_CURVE_SERVER_KEY");
    set_key(socket, ZMQ_CURVE_PUBLICKEY, "HUSHROOM_CURVE_PUBLIC_KEY");
    set_key(socket, ZMQ_CURVE_SECRETKEY, "HUSHROOM_CURVE_SECRET_KEY");
    if (zmq_connect(socket, endpoint) < 0) quit("cannot connect: ", zmq_strerror(errno));
    begin_message("hello", 2);
    pack_text("protocol");
    msgpack_pack_int(&packer, 1);
    pack_text("token");
    pack_text(token);
    send_message(socket);
    if (!getenv("HUSHROOM_MEMORY_MB")) { /* it was launched by hand */
        if (isatty(STDERR_FILENO)) fprintf(stderr, "hushroom: connecting to %s\n", endpoint);
        zmq_pollitem_t first_message = {socket, 0, ZMQ_POLLIN, 0};
        if (zmq_poll(&first_message, 1, 3000) == 0)
            fprintf(stderr, "hushroom: still connecting to %s, but nobody answers. Unless the "
                    "referee is waiting for other seats, start it, and use the variables that it "
                    "prints, which are new each time.\n", endpoint);
    }
    return socket;
}

static void start_game(const game *played, value setup) {
    if (!is_text(field(setup, "game"), played->name)) quit("this bot plays only ", played->name);
    random_state = (uint64_t)integer(setup, "seed", 0);
    srand((unsigned)random_state);
    keep_parameters(field(setup, "parameters"));
    played->start(setup);
}

static void answer(const game *played, value request, void *socket) {
    *given_up = '\0';
    played->act(request);
    if (*given_up) {
        begin_move(request);
        msgpack_pack_nil(&packer);
        pack_text("error");
        pack_text(given_up);
    }
    send_message(socket);
}

static void end_game(const game *played, value end) {
    char outcome[64];
    value score = field(end, "score");
    hushroom_result result = {copy_text(field(end, "outcome"), outcome, sizeof outcome),
                              score->type != MSGPACK_OBJECT_NIL, hushroom_number(score)};
    if (played->end) played->end(&result);
}

static void print_fault(value fault) {
    char kind[64], text[1024];
    fprintf(stderr, "hushroom: %s: %s\n", copy_text(field(fault, "kind"), kind, sizeof kind),
            copy_text(field(fault, "message"), text, sizeof text));
}

static int run(const game *played) {
    msgpack_sbuffer_init(&outgoing);
    msgpack_packer_init(&packer, &outgoing, msgpack_sbuffer_write);
    void *context = zmq_ctx_new(), *socket = connect_and_greet(context);
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    for (;;) {
        while (zmq_msg_recv(&frame, socket, 0) < 0)
            if (errno != EINTR) quit("cannot receive: ", zmq_strerror(errno));
        if (msgpack_unpack_next(&unpacked, zmq_msg_data(&frame), zmq_msg_size(&frame), NULL) <= 0)
            quit("the referee sent something that is not msgpack", "");
        value message = &unpacked.data, type = field(message, "type");
        if (is_text(type, "bye")) break;
        if (is_text(type, "start")) start_game(played, message);
        if (is_text(type, "act")) answer(played, message, socket);
        if (is_text(type, "end")) end_game(played, message);
        if (is_text(type, "fault")) print_fault(message);
        fflush(stdout); /* so that what the bot printed survives a later crash */
    }
    msgpack_unpacked_destroy(&unpacked);
    msgpack_sbuffer_destroy(&outgoing);
    zmq_msg_close(&frame);
    zmq_close(socket);
    zmq_ctx_term(context);
    return 0;
}

/* Any game */

static const hushroom_bot *any_bot;

static void start_any(value setup) {
    if (any_bot->start) any_bot->start(setup);
}

static void act_any(value request) {
    begin_move(request);
    size_t without_move = outgoing.size;
    any_bot->act(request, &packer);
    if (outgoing.size > without_move) return;
    begin_reply(request, 1);
    msgpack_pack_nil(&packer);
    pack_text("substitute");
    msgpack_pack_true(&packer);
}

int hushroom_run(const hushroom_bot *bot) {
    any_bot = bot;
    return run(&(game){bot->game, start_any, act_any, bot->end});
}

/* Escape */

static const hushroom_escape_bot *escape_bot;
static hushroom_room room;

static void start_escape(value setup) {
    room.seed = (uint32_t)integer(setup, "seed", 0);
    room.players = (int)integer(setup, "players", 0);
    room.coordinated = is_text(field(setup, "mode"), "coordinated");
    room.max_turns = (int)integer(setup, "max_turns", 0);
    if (escape_bot->start) escape_bot->start(&room);
}

static void grab(value request) {
    msgpack_object_array listed = field(request, "others")->via.array;
    int others[listed.size + 1];
    for (uint32_t i = 0; i < listed.size; i++) others[i] = (int)listed.ptr[i].via.i64;
    hushroom_escape_turn turn = {
        .number = (int)integer(request, "turn", 0),
        .held = (int)integer(request, "held", 0),
        .others = others,
        .other_count = (int)listed.size,
        .forbidden = (int)integer(request, "forbidden", 0),
        .time_ms = (int)integer(request, "time_ms", 0),
    };
    int handle = escape_bot->grab(&room, &turn);
    begin_move(request);
    msgpack_pack_int(&packer, handle);
}

int hushroom_run_escape(const hushroom_escape_bot *bot) {
    escape_bot = bot;
    return run(&(game){"escape", start_escape, grab, bot->end});
}

/* Guess My Hand */

static const char RANKS[] = "23456789TJQKA", SUITS[] = "CDHS", SEATS[] = "NESW";
static const hushroom_card_bot *card_bot;
static hushroom_deal deal;
static hushroom_card_turn notes;

const char *hushroom_card_name(int card) {
    static char names[52][3];
    if (card < 0 || card >= 52) return "??";
    names[card][0] = RANKS[card % 13];
    names[card][1] = SUITS[card / 13];
    return names[card];
}

static int place_of(const char *letters, value text, int index) {
    return (int)(strchr(letters, text->via.str.ptr[index]) - letters);
}

static int read_card(value name) { return 13 * place_of(SUITS, name, 1) + place_of(RANKS, name, 0); }

static void add_card(hushroom_cards *pile, int card) { pile->cards[pile->count++] = card; }

static void remove_card(hushroom_cards *pile, int card) {
    int count = pile->count;
    pile->count = 0;
    for (int i = 0; i < count; i++)
        if (pile->cards[i] != card) add_card(pile, pile->cards[i]);
}

static void pack_card(int card) {
    char reason[80];
    pack_text(hushroom_card_name(card));
    if (card >= 0 && card < 52) return;
    snprintf(reason, sizeof reason, "it named card %d, but cards run from 0 to 51", card);
    if (!*given_up) hushroom_give_up(reason);
}

static void start_deal(value setup) {
    bool held[52] = {false};
    msgpack_object_array hand = field(setup, "hand")->via.array;
    for (uint32_t i = 0; i < hand.size; i++) held[read_card(&hand.ptr[i])] = true;
    memset(&notes, 0, sizeof notes);
    for (int card = 0; card < 52; card++) add_card(held[card] ? &notes.hand : &notes.unseen, card);
    deal.seed = (uint32_t)integer(setup, "seed", 0);
    deal.seat = place_of(SEATS, field(setup, "seat"), 0);
    deal.partner = (deal.seat + 2) % 4;
    deal.dealt = notes.hand;
    if (card_bot->start) card_bot->start(&deal);
}

static void take_notes(value request) {
    notes.number = (int)integer(request, "turn", 0);
    notes.guess_size = 13 - notes.number;
    notes.time_ms = (int)integer(request, "time_ms", 0);
    if (notes.number > 1) notes.correct[notes.number - 2] = (int)integer(request, "correct", -1);
    msgpack_object_array exposed = field(request, "exposed")->via.array;
    for (uint32_t i = 0; i < exposed.size; i++) {
        value pair = exposed.ptr[i].via.array.ptr;
        int seat = place_of(SEATS, &pair[0], 0), card = read_card(&pair[1]);
        add_card(&notes.exposed[seat], card);
        remove_card(seat == deal.seat ? &notes.hand : &notes.unseen, card);
    }
}

static void expose_or_guess(value request) {
    take_notes(request);
    begin_move(request);
    if (is_text(field(request, "ask"), "expose")) {
        pack_card(card_bot->expose(&deal, &notes));
        return;
    }
    hushroom_cards guess = card_bot->guess(&deal, &notes);
    if (guess.count < 0 || guess.count > 52) {
        if (!*given_up) hushroom_give_up("the `count` of its guess is not between 0 and 52");
        return;
    }
    notes.guesses[notes.number - 1] = guess;
    msgpack_pack_array(&packer, guess.count);
    for (int i = 0; i < guess.count; i++) pack_card(guess.cards[i]);
}

int hushroom_run_guess_my_hand(const hushroom_card_bot *bot) {
    card_bot = bot;
    return run(&(game){"guess-my-hand", start_deal, expose_or_guess, bot->end});
}
