"""`debug`: one seat of a stored game, played over again and held against the record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from hushroom.commands.named_bots import is_external, prepare
from hushroom.commands.progress import Display
from hushroom.commands.result import Blocks, Result
from hushroom.commands.terminal import Line
from hushroom.commands.workspace import open_workspace_for
from hushroom.errors import InputError
from hushroom.games import Game
from hushroom.games.course import beginning_of
from hushroom.games.registry import find_game
from hushroom.isolation.workspace import SandboxMode
from hushroom.results.diary import Diaries, Diary
from hushroom.results.reader import Results, StoredGame, open_results, seats_named
from hushroom.running.jobs import Job
from hushroom.running.pool import LocalPool, run_one
from hushroom.running.recital import Recital
from hushroom.running.rerun import Comparison, Rerun
from hushroom.seats.table import Player
from hushroom.text import counted, one_line

Found = TypeVar("Found")
_MOST_CHANGES_SHOWN = 10


@dataclass(frozen=True)
class Debugged(Result):
    game: str
    number: int
    seat: int
    requests: int
    answers: list[tuple[int, Comparison]]
    """With their games' numbers. There are fewer than requests if the bot died."""
    games_left_out: int
    judged: bool = True
    other_seats: Sequence[int] = ()
    """The team's, if the user chose none."""

    def to_dict(self) -> dict[str, Any]:
        facts = {key: getattr(self, key) for key in ("game", "number", "seat", "requests")}
        changes = [{"number": n, **each._asdict()} for n, each in self.answers if each.differs]
        return facts | {"sent": len(self.answers), "changes": changes}

    def _blocks(self) -> Blocks:
        changes = [(game, each) for game, each in self.answers if each.differs]
        for game, (turn, ask, *sides) in changes[:_MOST_CHANGES_SHOWN]:
            yield Line(one_line(f"game {game}, turn {turn}, {ask}:"), "bold")
            for when, move, fault in (("recorded:", *sides[:2]), ("now:     ", *sides[2:])):
                yield Line(one_line(f"  {when} {f'a fault: {fault}' if fault else move}"))
        moves = counted(self.requests, "move")
        if len(self.answers) < self.requests:
            yield Line(
                f"The bot stopped at request {len(self.answers)} of {self.requests}.", "bold"
            )
        elif changes:
            yield Line(f"{len(changes):,} of {moves} changed.", "bold")
        else:
            faults = sum(each.fault is not None for _, each in self.answers)
            repeated = f", with the same {counted(faults, 'fault')}" if faults else ""
            yield Line(f"Nothing changed in {moves}{repeated}.", "bold")
        if len(changes) > _MOST_CHANGES_SHOWN:
            yield Line(f"The first {_MOST_CHANGES_SHOWN} are shown. --json lists them all.")
        if changes[1:]:
            yield Line(
                "The bot is always told the recorded game, so the first change matters most."
            )
        if not self.judged and any(not each.fault for _, each in changes):
            yield Line("An appeal holds no other seat's secrets, so the new moves were not judged.")
        if changes and self.games_left_out:
            yield Line(
                f"The recorded process had already played {counted(self.games_left_out, 'game')}. "
                "If the bot keeps state between games, add --earlier."
            )
        if self.other_seats:
            others = ", ".join(map(str, self.other_seats))
            yield Line(f"That was seat {self.seat}. For your others, add --seat with: {others}.")


def debug_seat(
    file: Path,
    number: int | None,
    seat: str | None,
    bot: str,
    sandbox: SandboxMode,
    *,
    earlier: bool,
) -> Debugged:
    """`file` is a results file, or a team's zip from `appeal`."""

    def run(game: Game, job_for: Callable[[Player], Job[Found]]) -> Found:
        display, mode = Display(verbose=True, bar=False), "off" if is_external(bot) else sandbox
        with (
            open_workspace_for(mode, display, [file.parent]) as workspace,
            LocalPool(workspace, 1, display.hear) as pool,
        ):
            return run_one(pool, job_for(prepare(bot, game, workspace, display, None)[0]))

    if beginning_of(file).startswith(b"PK"):
        life = _diaries_of_its_process(appeal := Diaries(file), number, seat)
        diaries, last = life if earlier else life[-1:], life[-1]
        answers = run(find_game(last.game), lambda player: Recital(player, diaries))
        requests = sum(each.message["type"] == "act" for d in diaries for each in d.entries)
        facts = last.game, last.number, last.seat, requests, answers
        others = sorted({*appeal.seats[last.number]} - {last.seat}) if seat is None else []
        return Debugged(*facts, len(life) - len(diaries), judged=False, other_seats=others)
    if file.is_dir():
        raise InputError(f"{file} is a folder. Give a results file, or an appeal still in its zip.")
    if seat is None:
        raise InputError("Which seat? Add --seat, with its number from 0 or its name.")
    with open_results(file) as results:
        game = results.chosen_game(number)
        index = results.chosen_seat(game, seat)
        if not game.record.first_ids[index]:
            raise InputError(
                f"That seat never connected in game {game.id}, so it was sent nothing. "
                "Run `hushroom check` on its bot."
            )
        games = _games_of_its_process(results, game, index)
        recordings = {each.id: results.recording(each) for each in (games if earlier else [game])}
        rules, conditions = results.game, results.conditions
    reruns = run(rules, lambda player: Rerun(player, conditions, recordings, index, echo=True))
    answers = [(rerun.number, each) for rerun in reruns for each in rerun.answers]
    sent = (each.message for game in recordings.values() for each in game.transcript(index))
    requests = sum(message["type"] == "act" for message in sent)
    return Debugged(rules.name, game.id, index, requests, answers, len(games) - len(recordings))


def _diaries_of_its_process(diaries: Diaries, number: int | None, seat: str | None) -> list[Diary]:
    """Up to this one, in order. By default it is the team's first game, and a seat that faulted."""
    number = min(diaries.seats) if number is None else number
    if number not in diaries.seats:
        raise InputError(f"Your bot was sent nothing in game {number}. games.csv lists its games.")
    own = sorted(diaries.seats[number])
    played = (diaries.read(number, each) for each in own)
    first = next(played)
    if seat is None:
        faulted = (d for d in chain([first], played) if any(entry.fault for entry in d.entries))
        life = [next(faulted, first)]
    else:
        if len(named := seats_named(find_game(first.game), own, seat)) != 1:
            raise InputError(f"Your seats in game {number} are {', '.join(map(str, own))}.")
        life = [diaries.read(number, named[0])]
    while (previous := life[-1].previous) and previous < life[-1].number:
        life.append(diaries.read(previous, life[-1].seat))
    return life[::-1]


def _games_of_its_process(results: Results, game: StoredGame, seat: int) -> list[StoredGame]:
    """Up to this one, in order."""
    games, before = [game], results.games_before(game)
    while games[-1].record.first_ids[seat] > 1:
        games.append(results.stored_game(before.pop()))
    return games[::-1]
