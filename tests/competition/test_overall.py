"""The overall rank: its rule, and its weights."""

import csv
import io
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hushroom
from hushroom.commands.handout import reveal_seed
from hushroom.report.names import Names
from hushroom.report.site import Site
from hushroom.results.export import write_standings
from hushroom.results.overall import rank_overall
from hushroom.results.reader import StoredDivision, open_results
from hushroom.results.standings import DivisionTable, Standing
from tests.competition.classes import bot_source, make_class, stored_games
from tests.support import write

TEAMS = "abcde"


def table(name, ranks, ranked=True):
    rows = [Standing(team, rank) for team, rank in ranks.items()]
    return DivisionTable(StoredDivision(name, name, {}, ranked, []), rows)


def ranks_of(teams, tables, weights):
    return {row.team: row.rank for row in rank_overall(teams, tables, weights).rows}


def test_the_rule():
    tables = [table("x", {"a": 1, "b": 2, "c": 2}), table("y", {"c": 1, "d": 2})]
    assert rank_overall("abcd", tables, {"x": 3}).rows == [
        ("a", 1, 1.5, {"x": 1, "y": 3}, ["y"]),
        ("c", 2, 1.75, {"x": 2, "y": 1}, []),
        ("b", 3, 2.25, {"x": 2, "y": 3}, ["y"]),
        ("d", 4, 3.5, {"x": 4, "y": 2}, ["x"]),
    ]


def test_weights_that_balance_give_a_tie():
    ahead, behind = {"a": 1, "b": 2}, {"a": 2, "b": 1}
    tables = [table("x", ahead), table("y", ahead), table("z", behind)]
    assert ranks_of("ab", tables, {"x": 0.1, "y": 0.2, "z": 0.3}) == {"a": 1, "b": 1}


def test_a_division_that_ranks_nobody_or_weighs_nothing_does_not_count():
    idle = [table("x", {"a": None}), table("y", {"a": 1}, ranked=False), table("z", {"a": 1})]
    assert ranks_of("ab", idle, {"z": 0}) == {}
    assert ranks_of("ab", [*idle, table("w", {"a": 1, "b": 1})], {"z": 0}) == {"a": 1, "b": 1}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.dictionaries(st.sampled_from(TEAMS), st.integers(0, 3), min_size=1),
        min_size=1,
        max_size=4,
    ),
    st.lists(st.floats(1e-300, 1e300), min_size=4, max_size=4),
    st.permutations(TEAMS),
)
def test_it_follows_the_divisions_and_ignores_names_and_yardsticks(scores, weights, others):
    def tables(name=str, extra=()):
        for index, of in enumerate(scores):
            ranks = {name(t): 1 + sum(s < of[t] for s in of.values()) for t in of}
            yield table(str(index), ranks | dict.fromkeys(extra))

    weights = {str(index): weight for index, weight in enumerate(weights)}
    ranks = ranks_of(TEAMS, tables(), weights)
    for one, other in itertools.permutations(TEAMS, 2):
        gaps = [of.get(one, 9) - of.get(other, 9) for of in scores]
        if min(gaps) >= 0:
            assert ranks[one] > ranks[other] if any(gaps) else ranks[one] == ranks[other]
    new_name = dict(zip(TEAMS, others, strict=True)).get
    renamed = ranks_of(TEAMS, tables(new_name, ["yardstick"]), weights)
    assert renamed == {new_name(team): rank for team, rank in ranks.items()}


@pytest.fixture
def compete(tmp_path):
    folder = make_class(tmp_path / "in", both="pass")
    write(folder / "loner/bot.py", bot_source())
    write(folder / "loner/bot.toml", 'run = "python bot.py"\nonly = { mode = "coordinated" }')
    write(folder / "mixer/bot.py", bot_source())
    write(folder / "mixer/bot.toml", 'run = "python bot.py"\nonly = { mode = "independent" }')
    small = {"rooms": [2], "pair_seats": [1], "games": 10, "seed": 1, "workers": 1}
    out = tmp_path / "r.hushroom"
    return lambda **flags: hushroom.compete(folder, game="escape", out=out, **small, **flags)


def test_weights_are_kept_and_change_without_a_game_being_played(compete):
    result = compete(weights="Coordinated-2=2")
    games = stored_games(result.path)
    by_weight = {"both": 1, "loner": 2, "mixer": 3}
    assert {row["team"]: row["rank"] for row in result.to_dict()["overall"]} == by_weight
    assert "1 (3)" in repr(result) and "coordinated-2=2, independent-2=1" in repr(result)
    with open_results(result.path) as results:
        write_standings(results, text := io.StringIO())
        pages = Site(results, Names(results, aliased=True)).files
    rows = list(csv.DictReader(io.StringIO(text.getvalue())))
    assert len(rows) == len(result.standings)
    assert {row["team"]: int(row["overall"]) for row in rows} == by_weight
    assert pages["index.html"].count(b"skipped: 3") == 2 and b"loner" not in pages["index.html"]

    reveal_seed(result.path)
    assert compete().weights == {"coordinated-2": 2, "independent-2": 1}
    assert [row["rank"] for row in compete(weights="").overall] == [1, 2, 2]
    assert stored_games(result.path) == games


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ("coordinated=2", "Choose from: coordinated-2, independent-2"),
        ("coordinated-2=-1", "greater than or equal to 0"),
        ("coordinated-2=nan", "finite"),
        ("coordinated-2=1,5", "NAME=NUMBER"),
        ("coordinated-2=1,coordinated-2=3", "each name once"),
        ({"coordinated-2": 1, "Coordinated 2": 2}, "twice"),
        ({"coordinated-2": 0, "independent-2": 0}, "Every weight is 0"),
    ],
)
def test_wrong_weights_are_refused_before_any_game(compete, tmp_path, weights, message):
    with pytest.raises(hushroom.InputError, match=message):
        compete(weights=weights)
    assert not (tmp_path / "r.hushroom").exists()
