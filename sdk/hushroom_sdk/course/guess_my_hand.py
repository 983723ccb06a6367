"""Plays one seat for a 2024 submission: python -m hushroom_sdk.course.guess_my_hand FILE."""

import importlib.util
import operator
import random
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from hushroom_protocol import Message
from hushroom_sdk.bot import Bot
from hushroom_sdk.course import card_game
from hushroom_sdk.course.card_game import NAMES, SUITS, VALUES, Card, Deck, Player

_ROUNDS = 13
_NAME_OF_SEAT = {name[0]: name for name in NAMES}
_FACE_OF_CODE = {
    ("T" if value == "10" else value) + suit[0]: (suit, value) for suit in SUITS for value in VALUES
}
_BRINGS_NUMPY = re.compile(rb"numpy|scipy|pandas|sklearn|matplotlib")
_CODE_OF_FACE = {face: code for code, face in _FACE_OF_CODE.items()}


class Submission(Bot):
    """Keeps the course's `Player` up to date, and calls the submission's two functions on it."""

    game = "guess-my-hand"
    functions: ClassVar[dict[str, Callable[..., Any]]] = {}

    def start(self) -> None:
        self.deck = _dealt_deck()
        self.cards = dict(zip(_FACE_OF_CODE, self.deck.copyCards, strict=True))
        self.player = Player(_NAME_OF_SEAT[self.setup["seat"]], self.functions["playing"])
        self.player.hand = [self.cards[code] for code in self.setup["hand"]]
        self.unscored: list[Card] | None = None

    def act(self, request: Message) -> str | list[str]:
        self._note_score(request["correct"])
        self._note_exposures(request["exposed"])
        return self._play() if request["ask"] == "expose" else self._guess(request["turn"])

    def _read_end(self, end: Message) -> None:
        """The referee asks nothing in round 13, but submissions reset their globals in it."""
        self._note_score(end["correct"])
        place = NAMES.index(self.player.name)
        self._note_exposures(end["exposed"][:place])
        try:
            self.functions["playing"](self.player, self.deck)
        except Exception:
            traceback.print_exc()
        self._note_exposures(end["exposed"][place:])
        self._guess(_ROUNDS)

    def _play(self) -> str:
        index = self.functions["playing"](self.player, self.deck)
        with suppress(TypeError, IndexError):
            if code := _code(self.player.hand[operator.index(index)]):
                return code
        raise ValueError(
            f"playing() returned {index!r}, which is not the index of one of the "
            f"{len(self.player.hand)} cards in player.hand"
        )

    def _guess(self, round_number: int) -> list[str]:
        size = _ROUNDS - round_number
        cards = [*self.cards.values()]
        try:
            self.unscored = list(self.functions["guessing"](self.player, cards, round_number))
        except Exception:
            traceback.print_exc()
            print(f"hushroom: the guess of round {round_number} scores 0.", file=sys.stderr)
            self.unscored = []
        del self.unscored[size:]
        named = [code for card in self.unscored if (code := _code(card))]
        # Partner holds none of our own cards, so padding with them never changes the count.
        return list(dict.fromkeys(named + self.setup["hand"]))[:size]

    def _note_score(self, correct: int | None) -> None:
        if self.unscored is not None:
            self.player.guesses.append(self.unscored)
            self.player.cVals.append(correct or 0)
            self.unscored = None

    def _note_exposures(self, exposed: list[list[str]]) -> None:
        player = self.player
        for seat, code in exposed:
            card = self.cards[code]
            if seat == self.setup["seat"]:
                if not isinstance(player.hand, list):
                    player.hand = list(player.hand)
                if card in player.hand:
                    card = player.hand.pop(player.hand.index(card))
                player.played_cards.append(card)
            player.exposed_cards[_NAME_OF_SEAT[seat]].append(card)


def main(file: Path) -> None:
    sys.path.insert(0, str(file.resolve().parent.parent))  # where `teams` is
    sys.modules["CardGame"] = card_game
    if any(_BRINGS_NUMPY.search(each.read_bytes()) for each in file.parent.rglob("*.py")):
        importlib.import_module("numpy")  # now, so that it is seeded even if it is imported late
    Submission.functions = {name: _load(file, name) for name in ("playing", "guessing")}
    Submission.run()


def _load(file: Path, function_name: str) -> Callable[..., Any]:
    """Run the file afresh, so that each function has globals of its own."""
    # Partners once shared whatever the file drew as it loaded, so they must draw the same.
    random.seed(0)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)
    spec = importlib.util.spec_from_file_location(f"teams.{file.stem}", file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    function: Callable[..., Any] | None = getattr(module, function_name, None)
    if not callable(function):
        raise SystemExit(f"{file.name} must define a function named {function_name}.")
    return function


def _dealt_deck() -> Deck:
    state = random.getstate()  # a new Deck reseeds the generator, which has this seat's seed
    deck = Deck()
    random.setstate(state)
    deck.cards.clear()
    return deck


def _code(card: Any) -> str | None:
    """None for anything that is not a card of the deck."""
    try:
        return _CODE_OF_FACE.get((card.suit, card.value))
    except (AttributeError, TypeError):
        return None


if __name__ == "__main__":
    main(Path(sys.argv[1]))
