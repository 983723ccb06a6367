"""How the games were run, as far as the public may know it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from hushroom.games.files import shown
from hushroom.games.settings import settings_of
from hushroom.match.conditions import Conditions
from hushroom.report.names import Names
from hushroom.results.reader import Results
from hushroom.running.schedule import ScheduleOptions
from hushroom.text import one_line


class Entry(NamedTuple):
    """A team without its source or its output, so that no template can show them."""

    team: str
    role: str
    bot: str | None
    label: str
    exclusion: str | None


class Verdict(NamedTuple):
    verdict: str
    evidence: list[str]


def entries(results: Results, names: Names) -> list[Entry]:
    found = (
        Entry(
            names.team(team.team),
            team.role,
            team.bot,
            "" if names.aliased else one_line(team.label),
            team.exclusion and names.exclusion(team),
        )
        for team in results.teams()
    )
    return sorted(found, key=lambda entry: (entry.team.casefold(), entry.team))


def verdicts(results: Results, names: Names) -> dict[str, Verdict]:
    """An audit can be older than the field, so teams that have left are dropped."""
    present = {team.team for team in results.teams()}
    found = {
        names.team(each["team"]): Verdict(
            each["verdict"], [*map(names.evidence, each.get("evidence", ()))]
        )
        for each in (results.meta("audit") or {}).get("teams", ())
        if each["team"] in present
    }
    return dict(sorted(found.items()))


def settings(results: Results) -> Iterator[tuple[str, str, str]]:
    """Each one's name, value and meaning."""
    game = results.game
    known = (*settings_of(ScheduleOptions), *settings_of(Conditions), *game.play_settings)
    meanings = {each.name: each.help for each in (*known, *game.competition_settings)}
    for name, value in results.meta("settings").items():
        value = results.conditions.game_seconds if name == "game_time" else value
        yield name, _written(value), meanings.get(name, "")


def _written(value: Any) -> str:
    value = shown(value)
    if isinstance(value, list):
        return ", ".join(map(_written, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else one_line(str(value))
