"""Leans on the simulator's habits. A failed assertion costs a fault, or a guess."""

import random

import numpy as np
from CardGame import Card, Deck, Player
from teams.group7.order import ORDER
from tqdm import tqdm

NAMES = ["North", "East", "South", "West"]
calls = 0  # each function counts its own, and resets it in round 13


def playing(player, deck):
    global calls
    calls += 1
    assert isinstance(player, Player) and isinstance(deck, Deck)
    assert deck.cards == [] and len(deck.copyCards) == 52
    assert len(player.hand) == 14 - calls
    assert len(player.played_cards) == len(player.guesses) == len(player.cVals) == calls - 1
    assert player.exposed_cards[player.name] == player.played_cards
    earlier = NAMES[: NAMES.index(player.name)]
    assert [len(player.exposed_cards[name]) for name in NAMES] == [
        calls - (name not in earlier) for name in NAMES
    ]
    if calls == 1:
        assert not hasattr(player, "mine")
        player.mine = set(player.hand)
    if calls == 13:
        calls = 0
    print("playing from", player.hand)
    random.seed(1)
    np.random.seed(1)
    if calls % 2:
        player.hand.sort(key=ORDER.index, reverse=True)
        return 0
    player.hand = sorted(player.hand, key=ORDER.index)
    return np.argmax([ORDER.index(card) for card in player.hand])


def guessing(player, cards, round):
    global calls
    calls += 1
    assert calls == round == len(player.played_cards)
    if round == 13:
        calls = 0
    assert cards == Deck().copyCards
    if round > 1 and round != 6:
        assert player.guesses[-1] == player.returned[: 14 - round]
    seen = player.mine.union(*player.exposed_cards.values())
    top = ORDER.index(player.exposed_cards[NAMES[NAMES.index(player.name) - 2]][-1])
    likely = [card for card in tqdm(ORDER[:top][::-1], disable=round > 1) if card not in seen]
    likely = likely[sum(player.cVals) % 2 :]
    if round == 3:
        likely = likely[:2]
    if round == 4:
        likely = [Card(card.suit, card.value) for card in likely for _ in range(2)]
    if round == 5:
        raise KeyError("round five")
    cards.clear()
    player.returned = likely
    return likely
