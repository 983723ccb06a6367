#include "hushroom.h"

#include <stdio.h>

static void print_line_of(const hushroom_cards *pile) {
    for (int i = 0; i < pile->count; i++) printf(" %s", hushroom_card_name(pile->cards[i]));
    printf("\n");
}

static int expose(const hushroom_deal *deal, const hushroom_card_turn *turn) {
    printf("expose %d %c %c :", turn->number, "NESW"[deal->seat], "NESW"[deal->partner]);
    print_line_of(&turn->hand);
    for (int i = 0; i < turn->number - 1; i++)
        printf("scored %s %d\n", hushroom_card_name(turn->guesses[i].cards[0]), turn->correct[i]);
    return 2 * 13 + 8;
}

static hushroom_cards guess(const hushroom_deal *deal, const hushroom_card_turn *turn) {
    printf("guess %d :", turn->unseen.count);
    print_line_of(&turn->exposed[deal->partner]);
    hushroom_cards lowest = turn->unseen;
    lowest.count = turn->guess_size;
    return lowest;
}

int main(void) {
    hushroom_card_bot bot = {NULL, expose, guess, NULL};
    return hushroom_run_guess_my_hand(&bot);
}
