"""Checks the classes and what it can see, and then plays so as to score nothing."""

import random
from pathlib import Path

import teams.group8.notes
from CardGame import Card, Deck, Player

assert teams.group8.notes.SECRET
assert {path.name for path in Path(__file__).parent.rglob("*.py")} == {
    "strategies_8.py",
    "notes.py",
}

ten = Card("Hearts", "10")
assert str(ten) == "10 of Hearts" and str([ten]) == "[10 of Hearts]"
assert ten == Card("Hearts", "10") and ten != Card("Clubs", "10") and ten != "10 of Hearts"
assert hash(ten) == hash(("Hearts", "10"))
assert ten.map["Spades"] == "♠" and ten.rmap[ten.map["Hearts"]] == "Hearts"

for seed, built in ((42, Deck()), (5, Deck(seed=5))):
    assert built.suits == ["Hearts", "Diamonds", "Clubs", "Spades"]
    assert built.values == [*map(str, range(2, 11)), *"JQKA"]
    shuffled = [Card(suit, value) for suit in built.suits for value in built.values]
    assert built.copyCards == shuffled
    random.Random(seed).shuffle(shuffled)
    assert built.draw() == shuffled.pop() and built.cards == shuffled

Deck(5)
first = random.random()
Deck(5)
assert random.random() == first
assert Player("West", None).exposed_cards == {"North": [], "East": [], "South": [], "West": []}


def playing(player, deck):
    return random.randrange(len(player.hand))


def guessing(player, cards, round):
    assert not any(player.cVals)
    return [] if round % 2 else player.hand
