"""Keeping the games that were played to their end, in a results file like that of `play`."""

from dataclasses import asdict

from hushroom.commands.watch.dealer import Deal
from hushroom.games import Division, Game
from hushroom.games.files import settings_json
from hushroom.match.record import Played
from hushroom.results.reader import Team
from hushroom.results.store import BatchPlan, Store


class Keeper:
    def __init__(self, store: Store, game: Game, *, external_clock: bool) -> None:
        self._store, self._game, self._external_clock = store, game, external_clock
        self._teams: dict[str, Team] = {}
        self._divisions: dict[str, Division] = {}
        self._count = 0

    def keep(self, deal: Deal, played: Played) -> None:
        store, setup, deals = self._store, deal.job.batch.setup, deal.job.batch.deals
        lineup = setup.lineup
        if store.is_new:
            kept = {**asdict(setup.conditions), **lineup.options}
            store.begin("play", setup.game, setup.seed, kept | self._own_settings())
            store.note(complete=True)
        self._teams |= {t: Team(t, bot=bot) for t, bot in zip(lineup.teams, deal.bots, strict=True)}
        division = self._division(deal)
        archives = {each.hash: each.archive for each in deal.snapshots}
        store.set_field(self._teams.values(), archives, [*self._divisions.values()])
        players = zip(lineup.teams, deal.job.batch.players, strict=True)
        values = {team: player.parameters for team, player in players if player.parameters}
        store.note(parameters=store.meta("parameters", {}) | values)
        self._count += 1
        key = f"live-{self._count}"
        store.add(BatchPlan(key, division.name, lineup, deal.bots, lineup.teams, deals), played)

    def _own_settings(self) -> dict[str, bool]:
        return {"external_clock": True} if self._external_clock else {}

    def _division(self, deal: Deal) -> Division:
        """Games under other settings are not ranked together."""
        lineup, number = deal.job.batch.setup.lineup, len(self._divisions) + 1
        name, title = "play", self._game.title
        if number > 1:
            settings = ", ".join(f"{key} {value}" for key, value in lineup.options.items())
            name, title = f"play-{number}", f"{title}: {settings}"
        new = Division(name, title, (lineup,), self._game.labels(lineup))
        return self._divisions.setdefault(settings_json(lineup.options, sort_keys=True), new)
