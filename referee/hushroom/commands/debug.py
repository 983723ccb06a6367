"""`debug`: one seat of a stored game, played over again and held against the record."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hushroom.commands.named_bots import is_external, prepare
from hushroom.commands.progress import Display
from hushroom.commands.result import Blocks, Result
from hushroom.commands.terminal import Line
from hushroom.commands.workspace import open_workspace_for
from hushroom.errors import InputError
from hushroom.isolation.workspace import SandboxMode
from hushroom.results.reader import Results, StoredGame, open_results
from hushroom.running.pool import LocalPool, run_one
from hushroom.running.rerun import Comparison, Rerun
from hushroom.text import counted, one_line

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
        if changes and self.games_left_out:
            yield Line(
                f"The recorded process had already played {counted(self.games_left_out, 'game')}. "
                "If the bot keeps state between games, add --earlier."
            )


def debug_seat(
    file: Path, number: int | None, seat: str, bot: str, sandbox: SandboxMode, *, earlier: bool
) -> Debugged:
    with open_results(file) as results:
        game = results.chosen_game(number)
        index = results.chosen_seat(game, seat)
        if not game.record.first_ids[index]:
            raise InputError(
                f"That seat never connected in game {game.id}, so it was sent nothing. "
                "Run `hushroom check` on its bot."
            )
        life = _games_of_its_process(results, game, index)
        recordings = {each.id: results.recording(each) for each in (life if earlier else [game])}
        rules, conditions = results.game, results.conditions
    display, mode = Display(verbose=True, bar=False), "off" if is_external(bot) else sandbox
    with (
        open_workspace_for(mode, display, [file.parent]) as workspace,
        LocalPool(workspace, 1, display.hear) as pool,
    ):
        player, _ = prepare(bot, rules, workspace, display, None)
        reruns = run_one(pool, Rerun(player, conditions, recordings, index, echo=True))
    answers = [(rerun.number, each) for rerun in reruns for each in rerun.answers]
    sent = (each.message for game in recordings.values() for each in game.transcript(index))
    requests = sum(message["type"] == "act" for message in sent)
    return Debugged(rules.name, game.id, index, requests, answers, len(life) - len(recordings))


def _games_of_its_process(results: Results, game: StoredGame, seat: int) -> list[StoredGame]:
    """Up to this one, in order."""
    games, before = [game], results.games_before(game)
    while games[-1].record.first_ids[seat] > 1:
        games.append(results.stored_game(before.pop()))
    return games[::-1]
