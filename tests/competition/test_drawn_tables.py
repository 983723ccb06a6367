"""`--tables`: how even the draw is, what it keeps, and how the standings allow for company."""

import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from hushroom import InputError, compare
from hushroom.commands.compete.competition import read_competition
from hushroom.commands.compete.planner import Planner
from hushroom.games import Chance, Entrant
from hushroom.match.record import GameRecord, Played, Thinking
from hushroom.results.reader import Team
from hushroom.results.store import open_store
from hushroom.running.draw import draw_tables
from hushroom.running.schedule import batches_of
from tests.competition.other_games import other_games, write_bots  # noqa: F401
from tests.competition.scores import rows_of, standings_of

pytestmark = pytest.mark.usefixtures("other_games")
TWELVE = [f"t{number:02}" for number in range(12)]


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


def planner_for(game="trawl", **flags):
    return Planner(read_competition(Path(), {"game": game, "seed": 1} | flags))


def planned(planner, teams):
    yardsticks = [team for team in teams if team[0] == "~"]
    return planner.divisions([*map(Entrant, teams)], yardsticks, outline=False)


def seatings(planner, teams):
    return [lineup.teams for lineup in planned(planner, teams)[-1].lineups]


def planted(path, planner, teams, score, deals=12):
    """`score(seating, side, deal)` gives one seat's."""
    [division] = planned(planner, teams)
    field = {team: Team(team, "yardstick" if team[0] == "~" else "entrant", team) for team in teams}
    with open_store(path) as store:
        store.connection.execute("PRAGMA synchronous = OFF")
        store.begin("competition", "trawl", "1", {"tables": planner.tables})
        store.note(complete=True, **planner.facts())
        store.set_field(field.values(), {}, [division])
        for plan in batches_of(division, field, deals, deals):
            rest = [], [], [], [0] * 4, [Thinking(0, 0, 0)] * 4, b"", b""
            games = [
                GameRecord(deal, "", [score(plan.lineup.teams, s, deal) for s in range(4)], *rest)
                for deal in plan.deals
            ]
            store.add(plan, Played(games, [], "sandbox", "fair", 0.0))
    return path


@pytest.mark.parametrize(
    ("teams", "size", "count"),
    [(8, 4, 14), (12, 4, 36), (13, 4, 20), (5, 4, 60), (4, 4, 8), (12, 2, 30), (200, 4, 500)],
)
def test_games_meetings_and_seats_differ_by_at_most_one(teams, size, count):
    names = [*map(str, range(teams))]
    drawn = draw_tables(Chance("s"), names, size, count)
    assert len({*drawn}) == count and {len({*each}) for each in drawn} == {size}
    assert spread(Counter(team for each in drawn for team in each), names) <= 1
    met = Counter(frozenset(pair) for each in drawn for pair in combinations(each, 2))
    assert spread(met, [*map(frozenset, combinations(names, 2))]) <= 1
    seats = Counter(pair for each in drawn for pair in enumerate(each))
    assert max(spread(seats, [(seat, team) for seat in range(size)]) for team in names) <= 1


def test_any_field_gets_distinct_tables_and_every_team_its_share():
    rng = random.Random(1)
    for trial in range(12):
        size = rng.randint(2, 4)
        names = [*map(str, range(rng.randint(size + 1, 9)))]
        count = rng.randint(1, len(names) * (len(names) - 1) - 1)
        first = draw_tables(Chance("s", trial), names, size, count)
        later = draw_tables(Chance("s", trial), [*names, "late"], size, count, kept=first)
        assert later[:count] == first and len({*later}) == len(later)
        assert sum("late" in each for each in later) >= count * size // (len(names) + 1)


def test_the_draw_follows_the_seed_and_not_the_names():
    drawn, renamed = seatings(planner_for(tables=20), TWELVE), TWELVE[::-1]
    back = dict(zip(renamed, TWELVE, strict=True))
    assert [tuple(map(back.get, s)) for s in seatings(planner_for(tables=20), renamed)] == drawn
    assert seatings(planner_for(tables=20, seed=2), TWELVE) != drawn


def test_a_change_of_field_keeps_every_table_that_can_still_be_played():
    planner = planner_for(tables=36)
    first = seatings(planner, TWELVE)
    assert seatings(planner, TWELVE[::-1]) == first  # a resubmission changes the order
    late = seatings(planner, ["late", *TWELVE])
    assert late[:36] == first and ["late" in each for each in late[36:]] == [True] * 11
    fewer = seatings(planner, TWELVE[1:])
    assert fewer[:24] == [each for each in first if "t00" not in each] and len(fewer) >= 36
    assert seatings(planner, ["late", *TWELVE])[:47] == late


def test_more_tables_than_seatings_is_every_seating_and_too_many_seatings_are_refused():
    assert len(seatings(planner_for(tables=500), TWELVE[:5])) == 120
    with pytest.raises(InputError, match=r"1,552,438,800 ways.*--tables 1000"):
        planned(planner_for(), [*map(str, range(200))])


def test_a_game_with_its_own_divisions_has_only_its_shared_tables_drawn():
    planner = planner_for("escape", tables=18, rooms=3, with_random=True, together_seats=1)
    sizes = {each.name: len(each.lineups) for each in planned(planner, TWELVE)}
    assert [*sizes.values()] == [12, 18, 18, 1, 1]
    assert planner.facts()["sampled"] == ["independent-6", "independent-9-with-random"]


def test_the_standings_allow_for_company_and_seats(tmp_path):
    """Alike teams score 50, but 30 less beside the bully, and 9 more in the first seat."""

    def score(seating, side, deal):
        bullied = "t00" in seating and seating[side] != "t00"
        return 50 + deal % 2 + 20 * (seating[side] == "t00") - 30 * bullied + 9 * (side == 0)

    rows = rows_of(planted(tmp_path / "r", planner_for(tables=38), TWELVE, score))
    others = [rows[team] for team in TWELVE[1:]]
    truth = 50.5 - 30 * 3 / 11 + 9 / 4
    assert max(abs(row["mean"] - truth) for row in others) > 1
    assert max(abs(row["ranked_on"] - truth) for row in others) < 0.1
    assert all(row["low"] <= truth <= row["high"] for row in others)
    assert (rows["t00"]["rank"], {row["rank"] for row in others}) == (1, {2})


def test_many_deals_do_not_part_alike_teams_whose_tables_were_lucky(tmp_path):
    def score(seating, side, deal):
        return random.Random(repr((seating, side))).gauss(50, 10)

    found = standings_of(planted(tmp_path / "r", planner_for(tables=36), TWELVE, score, deals=40))
    assert {row["rank"] for row in found.standings} == {1}
    assert sum(row["low"] <= 50 <= row["high"] for row in found.standings) >= 11
    assert " with --tables " in str(found)


def test_a_yardstick_has_tables_of_its_own_and_moves_nobody(tmp_path):
    def score(seating, side, deal):
        return random.Random(repr((seating, side, deal))).random() + len(seating[side])

    without = rows_of(planted(tmp_path / "a", planner_for(tables=24), TWELVE, score, 3))
    rows = rows_of(planted(tmp_path / "b", planner_for(tables=24), ["~stick", *TWELVE], score, 3))
    assert rows.pop("~stick")["games"] == 8 * 3
    assert rows == without


def test_compare_draws_mirrored_tables_from_any_company(tmp_path):
    folder = write_bots(tmp_path / "in", "party", **dict.fromkeys("abcdef", 7), worse=9)
    company = [folder / f"{name}.py" for name in "bcdef"]
    flags = {"game": "party", "in_process": True, "games": 20, "seed": 1, "out": "r"}
    found = compare(folder / "a.py", folder / "worse.py", with_=company, tables=8, **flags)
    assert found.better == "a"
    games = {team: row["games"] / found.deals for team, row in rows_of(tmp_path / "r").items()}
    assert games.pop("a") == games.pop("worse") == 8 and sorted(games.values()) == [8, *[10] * 4]
