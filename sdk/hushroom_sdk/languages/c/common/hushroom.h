/* Hushroom's SDK for C and C++, for protocol 1. Fill in a bot's functions, and run it from main.
 * One process plays many games, so reset your own state in `start`. */
#ifndef HUSHROOM_H
#define HUSHROOM_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An integer from 0 to bound - 1. The referee seeds this, and rand(), for each game. */
int hushroom_random(int bound);
void hushroom_shuffle(int *items, int count);

/* A parameter of bot.toml, from `start` on. True is 1. Text lasts until the next game. */
double hushroom_parameter(const char *name);
const char *hushroom_text_parameter(const char *name);

/* Gives up the move being asked for, whatever the function goes on to return. It is a fault. */
void hushroom_give_up(const char *reason);

typedef struct {
    const char *outcome;
    bool counts; /* false if this seat has no score */
    double score;
} hushroom_result;

/* Any game. Messages are read, and moves are written, with msgpack-c: include <msgpack.h>. */

struct msgpack_object;
struct msgpack_packer;

/* A message lasts until the function that was given it returns. */
typedef struct {
    const char *game;
    void (*start)(const struct msgpack_object *setup); /* may be NULL */
    /* Packs one value as the move. If it packs nothing, the referee plays its substitute. */
    void (*act)(const struct msgpack_object *request, struct msgpack_packer *move);
    void (*end)(const hushroom_result *result); /* may be NULL */
} hushroom_bot;

int hushroom_run(const hushroom_bot *bot);

/* The value of one key of a map. It is nil if there is no such key. */
const struct msgpack_object *hushroom_field(const struct msgpack_object *map, const char *key);
/* An integer or a float. True is 1, and all else is 0. */
double hushroom_number(const struct msgpack_object *item);

/* Escape. Handles and players are in this seat's own numbering, where it is player 1. */

typedef struct {
    uint32_t seed;
    int players; /* and as many handles */
    bool coordinated;
    int max_turns;
} hushroom_room;

typedef struct {
    int number;        /* this turn, from 1 */
    int held;          /* last turn's handle, 0 on turn 1; after a fault, the referee's choice */
    const int *others; /* who else was on it, in rising order; valid during this call */
    int other_count;
    int forbidden; /* the handle that the no-repeat rule forbids, or 0 */
    int time_ms;   /* allowed for this move, 0 without a clock */
} hushroom_escape_turn;

typedef struct {
    void (*start)(const hushroom_room *room);                                 /* may be NULL */
    int (*grab)(const hushroom_room *room, const hushroom_escape_turn *turn); /* 1 to players */
    void (*end)(const hushroom_result *result);                               /* may be NULL */
} hushroom_escape_bot;

/* Plays until the referee says goodbye, and returns an exit status for main. */
int hushroom_run_escape(const hushroom_escape_bot *bot);

/* Guess My Hand. A card is 13 * suit + rank: suits count from 0 in the order CDHS, and ranks in
 * the order 23456789TJQKA. Seats count from 0 in the order NESW. */

typedef struct {
    int count;
    int cards[52];
} hushroom_cards;

typedef struct {
    uint32_t seed;
    int seat;
    int partner;
    hushroom_cards dealt;
} hushroom_deal;

typedef struct {
    int number;                /* this turn, from 1 to 12 */
    int guess_size;            /* how many cards this turn's guess must name */
    hushroom_cards hand;       /* what this seat still holds, in rising order */
    hushroom_cards unseen;     /* what the other three still hold, in rising order */
    hushroom_cards exposed[4]; /* by each seat, in order of play */
    hushroom_cards guesses[12]; /* this seat's, for the number - 1 earlier turns */
    int correct[12];            /* how many of each were right, -1 if it was a fault */
    int time_ms;                /* allowed for this move, 0 without a clock */
} hushroom_card_turn;

typedef struct {
    void (*start)(const hushroom_deal *deal); /* may be NULL */
    int (*expose)(const hushroom_deal *deal, const hushroom_card_turn *turn);
    hushroom_cards (*guess)(const hushroom_deal *deal, const hushroom_card_turn *turn);
    void (*end)(const hushroom_result *result); /* may be NULL */
} hushroom_card_bot;

int hushroom_run_guess_my_hand(const hushroom_card_bot *bot);

/* Such as "TH", for printing. "??" if there is no such card. */
const char *hushroom_card_name(int card);

#ifdef __cplusplus
}
#endif

#endif
