"""Standings that a student cannot overturn."""

import csv
import io
import random
import zipfile
from statistics import fmean

import pytest

from hushroom import open_results
from hushroom.results import reader
from hushroom.results.appeal import find_team, pack_appeal
from tests.competition.classes import make_class
from tests.competition.scores import CAP, abandoned_by, luck, plant, rows_of, standings_of
from tests.support import hushroom, hushroom_json

TWINS = ["adams", "lee", "moss", "young"]
ALONE = {"rooms": [3], "pair_seats": []}


def ranks(rows):
    return {team: row["rank"] for team, row in rows.items()}


def numbers(row):
    return {key: value for key, value in row.items() if key not in ("team", "tied_with")}


def test_twins_get_the_same_row_though_one_met_a_team_before_its_quarantine(tmp_path):
    def score(teams, deal):
        if "zflaky" not in teams:
            return luck(deal)
        return CAP if "adams" in teams and deal < 5 else abandoned_by(["zflaky"], teams)

    rows = rows_of(plant(tmp_path / "r", [*TWINS, "zflaky"], score, quarantined=["zflaky"]))
    assert all(numbers(rows[team]) == numbers(rows["young"]) for team in TWINS)
    assert rows["adams"]["mean"] == fmean(map(luck, range(1, 21)))
    assert (rows["adams"]["games"], rows["adams"]["left_out"]) == (60, 20)
    assert ranks(rows) == dict.fromkeys(TWINS, 1) | {"zflaky": 5}


def test_real_twins_get_the_same_row_beside_a_team_that_dies_late(tmp_path):
    dies = "if turn.number == 3: raise SystemExit(1)"
    folder = make_class(tmp_path / "in", adams="pass", young="pass", moss=dies)
    command = ("compete", folder, "--game", "escape", "--out", tmp_path / "r", "--seed", "s")
    command += ("--rooms", "", "--pair-seats", 2, "--games", 3, "--quarantine-after", 3)
    adams, young, moss = hushroom_json(*command, "--sandbox", "off")["standings"]
    assert numbers(adams) == numbers(young) and adams["games"] == 3
    assert (moss["team"], moss["rank"], moss["quarantined"]) == ("moss", 3, True)


def test_no_lucky_game_stands_for_a_pair_in_any_output(tmp_path):
    def score(teams, deal):
        if "quits" not in teams:
            return luck(deal)
        return 1 if "adams" in teams and deal == 7 else abandoned_by(["quits"], teams)

    file = plant(tmp_path / "r", [*TWINS, "quits"], score)
    rows = rows_of(file)
    assert rows["adams"]["mean"] == rows["lee"]["mean"] and rows["quits"]["rank"] == 5
    lines = repr(standings_of(file)).splitlines()
    assert next(line for line in lines if line.startswith("1  adams")).endswith(" -")
    games = [row for row in open_results(file).games() if row["team"] == "adams"]
    counted = [row["score"] for row in games if row["counted"] and row["score"] is not None]
    assert (len(counted), fmean(counted)) == (rows["adams"]["games"], rows["adams"]["mean"])


def test_an_appeal_says_which_games_counted(tmp_path):
    folder = make_class(tmp_path / "in", a="pass", b="pass", dies="raise SystemExit(1)")
    command = ("compete", folder, "--game", "guess-my-hand", "--out", tmp_path / "r", "--games", 1)
    hushroom(*command, "--quarantine-after", 1, "--sandbox", "off")
    with reader.open_results(tmp_path / "r") as results:
        pack_appeal(results, find_team(results, "a"), packed := io.BytesIO())
    games = csv.DictReader(io.StringIO(zipfile.ZipFile(packed).read("games.csv").decode()))
    assert sorted(game["counted"] for game in games) == ["0", "0", "1", "1"]


def test_a_team_whose_only_company_fails_is_still_ranked_first(tmp_path):
    cards = plant(
        tmp_path / "cards",
        ["dead", "sound"],
        lambda teams, _: [50 if team == "sound" else 0 for team in teams],
        game="guess-my-hand",
        quarantined=["dead"],
    )
    assert [(row["rank"], row["mean"]) for row in rows_of(cards).values()] == [(1, 50), (2, 0)]
    rooms = plant(tmp_path / "r", ["quits", "sound"], lambda t, _: abandoned_by(["quits"], t))
    assert ranks(rows_of(rooms)) == {"sound": 1, "quits": 2}


def test_quarantined_teams_share_the_last_rank_whatever_their_means(tmp_path):
    means = {"a": 5, "b": 900, "c": 50}
    file = plant(tmp_path / "r", [*means], lambda t, _: means[t[0]], quarantined="ab", **ALONE)
    assert [(row["team"], row["rank"], row["tied_with"]) for row in rows_of(file).values()] == [
        ("c", 1, []),
        ("a", 2, ["b"]),
        ("b", 2, ["a"]),
    ]


def test_a_game_abandoned_beside_a_yardstick_moves_no_mean(tmp_path):
    def score(teams, deal):
        return abandoned_by(["lee"], teams) if teams == ("lee", "~ruler") else luck(teams, deal)

    with_ruler = rows_of(plant(tmp_path / "with", [*TWINS, "~ruler"], score))
    assert with_ruler.pop("~ruler")["rank"] is None
    assert with_ruler == rows_of(plant(tmp_path / "without", TWINS, score))


def test_a_team_that_crashes_in_a_quarter_of_its_games_is_last(tmp_path):
    def score(teams, deal):
        return [CAP] if teams == ("crashes",) and deal % 4 == 0 else luck(deal, mean=3)

    rows = rows_of(plant(tmp_path / "r", [*TWINS, "crashes"], score, **ALONE))
    assert ranks(rows) == dict.fromkeys(TWINS, 1) | {"crashes": 5}
    assert not any(row["games_needed"] for row in rows.values())
    assert all(1 <= row["low"] < row["mean"] < row["high"] <= CAP for row in rows.values())
    assert rows["adams"]["rough"] and not rows["crashes"]["rough"]


def test_one_crash_does_not_tie_the_table_and_is_called_unsure(tmp_path):
    def score(teams, deal):
        if teams == ("unlucky",) and deal == 1:
            return [CAP]
        return luck(deal, mean=3) + 30 * (teams == ("slow",))

    file = plant(tmp_path / "r", ["quick", "slow", "unlucky"], score, **ALONE)
    rows = rows_of(file)
    assert ranks(rows) == {"quick": 1, "slow": 2, "unlucky": 2}
    assert [row["unsure"] for row in rows.values()] == [False, False, True]
    assert "Too few games to be sure of the rank of unlucky" in repr(standings_of(file))


def test_too_few_games_are_said_to_be_so_and_the_advice_is_enough(tmp_path):
    def score(teams, deal):
        return luck(teams, deal, mean={"quick": 7, "slow": 83}[teams[0]])

    few = plant(tmp_path / "few", ["quick", "slow"], score, 4, **ALONE)
    needed = rows_of(few)["slow"]["games_needed"]
    said = f"Too few games to rank the teams at =1. It would take about --games {needed}."
    assert said in repr(standings_of(few)) and needed <= 50
    enough = plant(tmp_path / "enough", ["quick", "slow"], score, needed, **ALONE)
    assert ranks(rows_of(enough)) == {"quick": 1, "slow": 2}
    assert "Too few" not in repr(standings_of(enough))


@pytest.mark.parametrize(("stalled", "deals"), [(5, 6), (5, 20), (1, 20)])
def test_a_saboteur_cannot_part_its_victim_from_its_twins(tmp_path, stalled, deals):
    def score(teams, deal):
        if teams == ("saboteur", "victim") and deal <= stalled:
            return CAP
        return luck(deal) + 60 * ("weak" in teams)

    file = plant(tmp_path / "r", [*TWINS, "saboteur", "victim", "weak"], score, deals)
    rows, printed = rows_of(file), standings_of(file)
    assert rows["victim"]["rank"] == rows["adams"]["rank"] == 1
    assert (
        rows["victim"]["mean"] > rows["victim"]["ranked_on"] == pytest.approx(rows["lee"]["mean"])
    )
    assert rows["weak"]["rank"] == (7 if deals == 20 else 1)
    named = [(each["team"], each["other"]) for each in printed.to_dict()["clashes"]]
    assert named == [("saboteur", "victim"), ("victim", "saboteur")] * (stalled > 1)
    assert repr(printed).count("saboteur and victim do far worse together") == (stalled > 1)


def test_only_one_room_mate_is_forgiven(tmp_path):
    def score(teams, deal):
        return CAP if teams in (("adams", "saboteur"), ("lee", "saboteur")) else luck(deal)

    rows = rows_of(plant(tmp_path / "r", [*TWINS, "saboteur"], score))
    assert ranks(rows) == dict.fromkeys(TWINS, 1) | {"saboteur": 5}


def test_luck_seldom_names_a_pair(tmp_path):
    def named(trial):
        def score(teams, deal):
            return CAP if luck(trial, teams, deal, 0) > 60 else luck(trial, teams, deal)

        return standings_of(plant(tmp_path / str(trial), [*TWINS, "other"], score, 6)).clashes

    assert sum(map(bool, map(named, range(60)))) <= 3


@pytest.mark.slow
def test_the_audit_names_a_pair_whose_bots_both_replay_cleanly(tmp_path):
    marks, plain = "return min(turn.hand)", "return max(turn.hand)"
    sulks = (
        "self.sulks = turn.number > 2 and any(\n"
        "            turn.exposed_by(s) == sorted(turn.exposed_by(s)) for s, _ in turn.history)"
    )
    folder = make_class(tmp_path / "in", marks=marks, plain=plain, sulks=plain)
    source = (folder / "sulks.py").read_text()
    guess = "return self.rng.sample(turn.unseen"
    (folder / "sulks.py").write_text(
        source.replace(guess, f"{sulks}\n        if self.sulks: return []\n        {guess}")
    )
    file, off = tmp_path / "r", ("--sandbox", "off")
    hushroom("compete", folder, "--game", "guess-my-hand", "--games", 6, "--out", file, *off)
    said = hushroom("audit", file, "--team", "marks", "--team", "plain", "--games", 1, *off).stdout
    assert "marks: clean, but one of a clashing pair" in said and "plain: clean\n" in said
    assert "sulks and marks do far worse together" in said


def test_during_a_run_ranks_rest_on_whole_deals(tmp_path):
    def score(teams, deal):
        if "weak" not in teams:
            return luck(deal)
        return luck(deal) + 300 if deal <= 20 or "adams" in teams else None

    rows = rows_of(plant(tmp_path / "r", [*TWINS, "weak"], score, 40))
    assert rows["adams"]["mean"] > rows["lee"]["mean"]
    assert ranks(rows) == dict.fromkeys(TWINS, 1) | {"weak": 5}


@pytest.mark.parametrize("seed", range(12))
def test_renaming_the_teams_only_renames_the_standings(tmp_path, seed):
    rng = random.Random(seed)
    kinds = [rng.choice([4, 4, 12, 40, 150]) for _ in range(5)]
    game = "guess-my-hand" if seed % 4 == 0 else "escape"

    def standings(names):
        index = {name: number for number, name in enumerate(names)}

        def score(teams, deal):
            key = sorted(map(index.get, teams))
            if game != "escape":
                return [luck(key, t, deal) / 7 + kinds[t] / 2 for t in map(index.get, teams)]
            if culprits := [t for t in teams if luck(seed, key, index[t], deal) > 60]:
                return abandoned_by(culprits, teams)
            if key == [1, 2] and seed % 2:
                return CAP
            return min(CAP, luck(deal, mean=sum(kinds[team] for team in key)))

        options = {"game": game, "quarantined": names[: seed % 3 // 2], "order": rng}
        printed = standings_of(plant(tmp_path / names[0], names, score, 12, **options))
        for row in printed.standings:
            others = [each for each in printed.standings if each is not row]
            assert row["tied_with"] == [o["team"] for o in others if o["rank"] == row["rank"]]
            assert row["rank"] == 1 + sum(other["rank"] < row["rank"] for other in others)
        rows = {index[row["team"]]: numbers(row) for row in printed.standings}
        return rows, {(index[c["team"]], index[c["other"]], c["mean"]) for c in printed.clashes}

    assert standings([*"abcde"]) == standings(rng.sample("vwxyz", 5))
