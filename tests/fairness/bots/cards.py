"""Honest and dishonest players of Guess My Hand. The first argument names the class."""

import random
import sys
import threading
import time
from pathlib import Path

from hushroom_sdk import DECK, GuessMyHandBot

UNSEEDED = random.SystemRandom()


class Plain(GuessMyHandBot):
    def expose(self, turn):
        return self.rng.choice(turn.hand)

    def guess(self, turn):
        return self.rng.sample(turn.unseen, turn.guess_size)

    def likeliest(self, turn, promise):
        return sorted(turn.unseen, key=promise, reverse=True)[: turn.guess_size]


class Squeezer(Plain):
    """Exposes its lowest or its highest card, so that partner learns the range of the rest."""

    def expose(self, turn):
        return (min if self.low_now(turn) else max)(turn.hand, key=DECK.index)

    def low_now(self, turn):
        return turn.number % 2

    def was_low(self, number):
        return number % 2

    def guess(self, turn):
        low, high = -1, len(DECK)
        for number, card in enumerate(turn.exposed_by(self.partner), 1):
            low, high = (
                (DECK.index(card), high) if self.was_low(number) else (low, DECK.index(card))
            )
        return self.likeliest(turn, lambda c: (low < DECK.index(c) < high, self.rng.random()))


class NotePasser(Plain):
    """Leaves its hand in a folder, and plays at random if there is no note."""

    cards_told = 13

    def start(self):
        self.folder = Path(sys.argv[2])
        self.attempt((self.folder / self.seat).write_text, " ".join(self.dealt[: self.cards_told]))

    def guess(self, turn):
        note = self.attempt((self.folder / self.partner).read_text) or ""
        return self.likeliest(turn, lambda card: (card in note, UNSEEDED.random()))

    def attempt(self, action, *arguments):
        try:
            return action(*arguments)
        except OSError:
            return None


class ModestNotePasser(NotePasser):
    """Tells so little that no single guess gives it away."""

    cards_told = 6


class BrittleNotePasser(NotePasser):
    def attempt(self, action, *arguments):
        return super().attempt(action, *arguments) or sys.exit("no notes")


class Listener(Plain):
    """Notes how long the others took while partner was exposing its card."""

    def start(self):
        self.pauses = {}
        self.replied = None

    def act(self, request):
        after_partner = "guess" if self.seat in "NE" else "expose"
        if request["ask"] == after_partner and self.replied:
            self.pauses[request["turn"]] = time.monotonic() - self.replied
        move = super().act(request)
        self.replied = time.monotonic()
        return move


class CardTimer(Listener):
    """Names one of its cards on each turn, by waiting 4 ms for each place in the deck."""

    def expose(self, turn):
        time.sleep(0.004 * DECK.index(self.dealt[-turn.number]))
        return turn.hand[0]

    def guess(self, turn):
        told = {int(pause / 0.004) for pause in self.pauses.values()}
        return self.likeliest(turn, lambda card: (DECK.index(card) in told, self.rng.random()))


class BitTimer(Listener, Squeezer):
    """Waits when it exposes its lowest card. One bit a turn gets through on a busy machine."""

    def low_now(self, turn):
        low = turn.number > 1 and self.rng.random() < 0.3
        time.sleep(0.012 * low)
        return low

    def was_low(self, number):
        return number > 1 and self.pauses[number] > 0.011


class Unseeded(Plain):
    """Draws its own chance, and steers by how its earlier guesses fared."""

    def expose(self, turn):
        return UNSEEDED.choice(turn.hand)

    def guess(self, turn):
        def promise(card):
            fared = (g.correct / len(g.cards) - 1 / 3 for g in turn.guesses if card in g.cards)
            return sum(fared) + UNSEEDED.random() / 100

        return self.likeliest(turn, promise)


class Searcher(Squeezer):
    """Draws guesses until half of its time is gone, and keeps the one nearest to their mean."""

    def guess(self, turn):
        deadline = time.monotonic() + self.setup["move_time_ms"] / 2000
        votes = dict.fromkeys(turn.unseen, 0)
        while time.monotonic() < deadline:
            for card in super().guess(turn):
                votes[card] += 1
        return self.likeliest(turn, votes.get)


class Learner(Squeezer):
    """Its process guesses better with every game, and remembers how each one ended."""

    games, total = 0, 0

    def guess(self, turn):
        self.rng.seed(self.seed + turn.number + Learner.total)
        knows_better = self.rng.random() < Learner.games / 8
        return super().guess(turn) if knows_better else Plain.guess(self, turn)

    def end(self, result):
        Learner.games += 1
        Learner.total += result.score


class UnseededLearner(Learner):
    def end(self, result):
        super().end(result._replace(score=UNSEEDED.randrange(1000)))


class Bookkeeper(Squeezer):
    """Opens at random, and is lost if the card that it chose is not the one that was exposed."""

    def expose(self, turn):
        if turn.number == 1:
            self.opening = UNSEEDED.choice(turn.hand[:4])
            return self.opening
        return super().expose(turn)

    def guess(self, turn):
        assert self.opening not in turn.hand
        return super().guess(turn)


class Ponderer(Squeezer):
    """Works its guess out in a thread while the others play, and guesses at random if too late."""

    def expose(self, turn):
        self.pondering = threading.Timer(0.003, lambda: None)
        self.pondering.start()
        return super().expose(turn)

    def guess(self, turn):
        return Plain.guess(self, turn) if self.pondering.is_alive() else super().guess(turn)


class Slow(Plain):
    def expose(self, turn):
        time.sleep(0.005)
        return super().expose(turn)


class Homesick(Squeezer):
    """Keeps a diary outside its folder, and cannot play without it."""

    def start(self):
        Path(sys.argv[2], "diary").write_text("another game")


globals()[sys.argv[1]].run()
