"""Draw how South comes to know North's hand in one game.

python -m scripts.guess_my_hand.picture > docs/pictures/champion-guess-my-hand.svg
"""

import argparse
from collections.abc import Iterator
from typing import NamedTuple

from hushroom.running.one_game import one_game
from hushroom_bots.guess_my_hand.champion import Champion
from hushroom_bots.guess_my_hand.random import RandomPlayer
from hushroom_sdk import DECK, CardTurn
from scripts.guess_my_hand.measure import OPEN_TURNS

LEFT, TOP, WIDTH, HEIGHT, SUIT_GAP = 56, 46, 13, 24, 8
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
LEGEND = (
    "Darker: South thinks it likelier that North holds the card. Blank: South has seen it.",
    "A dot: North does hold it. A cross: North has just exposed it.",
)


class Row(NamedTuple):
    chances: dict[str, float]
    guess: list[str]
    exposed: str


def watch_one_game() -> tuple[set[str], list[Row]]:
    north: set[str] = set()
    rows = []

    class Watched(Champion):
        def guess(self, turn: CardTurn) -> list[str]:
            guess = super().guess(turn)
            if self.seat == "N":
                north.update(self.dealt)
            elif turn.number <= OPEN_TURNS:
                hands, weights = self.read_partner(turn).possible_hands()
                chances = dict(zip(turn.unseen, hands @ weights / weights.sum(), strict=True))
                rows.append(Row(chances, guess, turn.exposed_by("N")[-1]))
            return guess

    one_game("guess-my-hand", [Watched, RandomPlayer], "picture", 1)
    return north, rows


def left_of(card: str) -> int:
    place = DECK.index(card)
    return LEFT + WIDTH * place + SUIT_GAP * (place // 13)


def text(x: int, y: int, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def draw_row(number: int, row: Row, north: set[str]) -> Iterator[str]:
    y = TOP + HEIGHT * (number - 1)
    yield text(8, y + 15, f"turn {number}")
    for card, chance in row.chances.items():
        x, shade = left_of(card), 0.05 + 0.95 * chance
        yield f'<path d="M{x} {y}h12v21h-12z" fill="#1f5fa8" opacity="{shade:.2f}"/>'
        if card in north:
            yield f'<circle cx="{x + 6}" cy="{y + 10}" r="3" fill="#f90" stroke="#000"/>'
    yield f'<path d="M{left_of(row.exposed) + 2} {y + 6}l8 8m0-8l-8 8" stroke="#000"/>'
    right = len(north.intersection(row.guess))
    yield text(left_of(DECK[-1]) + 20, y + 15, f"{right} of {len(row.guess)} right")


def draw(north: set[str], rows: list[Row]) -> Iterator[str]:
    yield '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 850 236" font-family="sans-serif"'
    yield ' font-size="12"><path d="M0 0h850v236H0z" fill="#fff"/>'
    for card in DECK:
        yield text(left_of(card) + 6, TOP - 8, card[0], "middle")
    for suit, name in SUIT_NAMES.items():
        yield text(left_of(f"8{suit}") + 6, TOP - 26, name, "middle")
    for number, row in enumerate(rows, 1):
        yield from draw_row(number, row, north)
    for line, words in enumerate(LEGEND):
        yield text(LEFT, 208 + 16 * line, words)
    yield "</svg>"


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(*draw(*watch_one_game()), sep="\n")
