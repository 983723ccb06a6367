"""What a page may say about a team: its own name and words, or an alias."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import PurePath

from hushroom.games.chance import Chance
from hushroom.report.causes import cause_of_exclusion
from hushroom.results.reader import Results, StoredGame, Team
from hushroom.text import one_line, printable

_BIRDS = (
    "Avocet Bittern Bunting Condor Curlew Dipper Dunlin Egret Eider Falcon Finch Fulmar Gannet "
    "Godwit Grebe Harrier Heron Hoopoe Ibis Jackdaw Kestrel Kiwi Lapwing Linnet Magpie Merlin "
    "Nightjar Oriole Osprey Pelican Petrel Plover Puffin Quail Raven Siskin Tern Toucan Wagtail "
    "Wren"
)
_WITHHELD = "(the details are withheld, because they could name the team)."
_WITHHELD_FAULTS = {
    "timeout": "ran out of time",
    "illegal": "gave up a move, or made an illegal one",
    "protocol": "broke the protocol",
    "crash": "crashed",
    "limit": "passed a limit",
}
# The referee puts a bot's own words in quotes or after a colon. They can be cut short or escaped,
# and can name a student, so no search for team names could make them safe.
_REFEREE_ONLY = re.compile(r"(?:[A-Za-z0-9 ,;%()-]|\.(?![A-Za-z])|(?<=[a-z])'s |(?<=p )[=<] )*")
_SHORTEST_INSIDE_A_WORD = 4


class Names:
    def __init__(self, results: Results, *, aliased: bool, earlier: Iterable[Team] = ()) -> None:
        """`earlier` holds the teams of a term's other weeks."""
        self.aliased = aliased
        self.aliases: dict[str, str] = {}
        """By real name. Yardsticks and house players are bundled bots, and keep theirs."""
        self._secrets: set[str] = set()
        if aliased:
            self._draw_aliases(results, earlier)
        self._secret = re.compile("|".join(map(_pattern, self._secrets)) or "(?!)", re.IGNORECASE)

    def team(self, team: str) -> str:
        # A page shows two spaces as one.
        return self.aliases.get(team) or one_line(team).replace("  ", r" \x20")

    def fault(self, kind: str, message: str) -> str:
        if not self.aliased or self._is_anonymous(message):
            return message
        return f"{_WITHHELD_FAULTS.get(kind, 'faulted')} {_WITHHELD}"

    def exclusion(self, team: Team) -> str:
        return printable(cause_of_exclusion(team, aliased=self.aliased))

    def evidence(self, sentence: str) -> str:
        if not self.aliased or self._is_anonymous(sentence):
            return printable(sentence)
        opening = re.split(r"[.:] ", sentence)[0]
        kept = opening if self._is_anonymous(opening) else "There is another finding"
        return f"{kept} {_WITHHELD}"

    def game(self, game: StoredGame) -> StoredGame:
        """The same game, safe to hand to anything that draws it."""
        lineup = replace(game.lineup, teams=tuple(map(self.team, game.lineup.teams)))
        faults = [f._replace(message=self.fault(f.kind, f.message)) for f in game.record.faults]
        return StoredGame(
            game.id, game.batch._replace(lineup=lineup), replace(game.record, faults=faults)
        )

    def _is_anonymous(self, text: str) -> bool:
        return bool(_REFEREE_ONLY.fullmatch(text)) and not self._secret.search(text)

    def _draw_aliases(self, results: Results, earlier: Iterable[Team]) -> None:
        known = {team.team: team for team in (*earlier, *results.teams()) if team.role == "entrant"}
        teams = [known[name] for name in sorted(known)]
        taken = " ".join(f"{team.team} {team.label} {team.source}" for team in teams).lower()
        free = _aliases([bird for bird in _BIRDS.split() if bird.lower() not in taken] or ["Bird"])
        for team in Chance(results.seed, "aliases").shuffled(teams):
            self.aliases[team.team] = next(free)
            secrets = team.team, team.label, team.source, PurePath(team.source).stem
            self._secrets.update(filter(str.strip, secrets))


def _aliases(words: list[str]) -> Iterator[str]:
    yield from words
    for lap in count(2):
        yield from (f"{word} {lap}" for word in words)


def _pattern(secret: str) -> str:
    literal = re.escape(secret)
    return literal if len(secret) >= _SHORTEST_INSIDE_A_WORD else rf"(?<!\w){literal}(?!\w)"
