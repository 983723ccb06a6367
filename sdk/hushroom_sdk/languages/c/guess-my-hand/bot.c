/* Play at random. To do better, let the card that you expose tell partner about the rest. */
#include "hushroom.h"

#include <stddef.h>

static int expose(const hushroom_deal *deal, const hushroom_card_turn *turn) {
    return turn->hand.cards[hushroom_random(turn->hand.count)];
}

static hushroom_cards guess(const hushroom_deal *deal, const hushroom_card_turn *turn) {
    /* turn->exposed[deal->partner] is what partner has shown. */
    hushroom_cards pile = turn->unseen;
    hushroom_shuffle(pile.cards, pile.count);
    pile.count = turn->guess_size;
    return pile;
}

int main(void) {
    hushroom_card_bot bot = {.start = NULL, .expose = expose, .guess = guess, .end = NULL};
    return hushroom_run_guess_my_hand(&bot);
}
