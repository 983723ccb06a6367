"""A whole report, as files by name."""

import re
from collections.abc import Iterable, Sequence
from itertools import count, islice
from typing import Any

from hushroom.games.presentation import THIN_BELOW
from hushroom.match.replay import NotRepeatable
from hushroom.report import conduct, pages, provenance, sample, term
from hushroom.report.facts import Facts
from hushroom.report.names import Names
from hushroom.report.sweeps import sweep_charts
from hushroom.report.tables import SHADES, boards
from hushroom.report.viewer import own_seat, viewer_page
from hushroom.results.overall import RULE, overall
from hushroom.results.reader import Results
from hushroom.results.standings import fault_counts

FRONT_PAGE = "index.html"
_MOST_REPLAY_BYTES = 12_000_000


class Site:
    def __init__(
        self,
        results: Results,
        names: Names,
        *,
        has_parent: bool = False,
        weeks: Sequence[term.Week] = (),
    ) -> None:
        """`has_parent` says that the folder above holds the page of `overview`.

        In a term, the results are those of the last of the `weeks`.
        """
        self.files: dict[str, bytes] = {}
        self.replays: set[int] = set()
        self._own_seats: dict[tuple[int, str], int] = {}
        self._facts = facts = Facts(results, names)
        self._presentation = presentation = pages.presentation_of(results.game)
        self._picks = list(sample.picks(facts))
        self._complaints = conduct.complaints(facts)
        entries = provenance.entries(results, names)
        charts = *sweep_charts(facts), *presentation.charts(facts)
        self.context: dict[str, Any] = {
            "game": results.game,
            "presentation": presentation,
            "has_parent": has_parent,
            "aliased": names.aliased,
            "game_count": results.game_count(),
            "complete": results.meta("complete"),
            "isolation": results.isolation(),
            "entries": entries,
            "links": _team_pages(entry.team for entry in entries if entry.role != "house"),
            "colour_order": facts.teams,
            "boards": boards(facts),
            "overall": overall(results, facts.tables, names.team),
            "overall_rule": RULE,
            "charts": [chart for chart in charts if chart.points],
            "verdicts": provenance.verdicts(results, names),
            "picks": {(pick.division, pick.team, pick.label): pick for pick in self._picks},
            "pick_labels": sample.LABELS,
            "replays": self.replays,
            "own_seats": self._own_seats,
            "weeks": [week.label for week in weeks],
            "term": term.progress(weeks, names),
        }
        self._add_replays()
        if weeks:
            self._add(
                "progress.html", "progress", pages.CHART_ASSETS, cautions=term.cautions(weeks)
            )
        self._add(FRONT_PAGE, "index", pages.CHART_ASSETS, shades=SHADES, thin=THIN_BELOW)
        self._add("replays.html", "replays", pages.TABLE_ASSETS)
        self._add_provenance()
        self._add_teams(entries)
        assets = pages.CHART_ASSETS | pages.viewer_assets(presentation)
        self.files |= {f"assets/{name}": path.read_bytes() for name, path in assets.items()}

    def _add(self, name: str, template: str, assets: pages.Assets, **values: Any) -> None:
        root = "../" * name.count("/")
        self.files[name] = pages.render(template, assets, root=root, **self.context, **values)

    def _add_replays(self) -> None:
        results, room = self._facts.results, _MOST_REPLAY_BYTES
        with_faults = [found[0].game for found in self._complaints.values()]
        wanted = sample.affordable(self._facts, self._picks, with_faults)
        for number in islice(wanted, results.game._most_replays):
            game = self._facts.names.game(results.stored_game(number))
            most_steps = sample.most_steps(len(game.lineup.sides))
            try:
                page = viewer_page(results, game, most_steps, root="../", **self.context)
            except NotRepeatable:
                return
            if len(page) <= room:
                room -= len(page)
                self.files[f"games/{number}.html"] = page
                self.replays.add(number)
                self._own_seats |= {(number, t): own_seat(game, t) for t in game.lineup.teams}

    def _add_provenance(self) -> None:
        results = self._facts.results
        self._add(
            "run.html",
            "run",
            pages.TABLE_ASSETS,
            settings=list(provenance.settings(results)),
            clock=results.clock(),
            seed=results.seed if results.meta("closed") else None,
            **{key: results.meta(key) for key in ("commitment", "created", "hushroom")},
        )

    def _add_teams(self, entries: Sequence[provenance.Entry]) -> None:
        facts, links = self._facts, self.context["links"]
        counts = {facts.names.team(t): kinds for t, kinds in fault_counts(facts.results).items()}
        for entry in entries:
            if entry.team in links:
                self._add(
                    links[entry.team],
                    "team",
                    pages.CHART_ASSETS,
                    entry=entry,
                    fault_counts=counts.get(entry.team, {}),
                    complaints=self._complaints.get(entry.team, []),
                    pace=conduct.pace(facts, entry.team),
                )


def overview(sites: Sequence[Site]) -> dict[str, bytes]:
    """One page that leads to these reports, each in a folder that is named after its game."""
    reports = [site.context for site in sites]
    return {FRONT_PAGE: pages.render("overview", pages.TABLE_ASSETS, root=None, reports=reports)}


def _team_pages(teams: Iterable[str]) -> dict[str, str]:
    """File names that are safe in a link, and that differ even where case is ignored."""
    links: dict[str, str] = {}
    for team in teams:
        stem = "-".join(re.findall("[a-z0-9]+", team.lower()))[:40] or "team"
        names = (f"teams/{stem}{f'-{n}' * (n > 1)}.html" for n in count(1))
        links[team] = next(name for name in names if name not in links.values())
    return links
