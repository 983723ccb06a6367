"""What a report gives away, and what it does to the folder and the results file."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from hushroom.errors import InputError
from hushroom.games.chance import commitment
from hushroom.games.presentation import page_json
from hushroom.report import sample
from hushroom.report.folder import Folder
from hushroom.report.site import overview
from hushroom.results.reader import open_results
from hushroom.results.store import open_store
from tests.report.browsing import texts, visit
from tests.report.classroom import (
    BROKEN,
    LOG_MARK,
    QUITTER,
    RUDE,
    SEED,
    TIDY,
    everything_in,
    site_of,
)
from tests.report.planted import plant
from tests.support import HUSHROOM, hushroom, hushroom_json, require_sandbox, write


@pytest.fixture
def file(cards, tmp_path):
    return shutil.copy(cards.file, tmp_path / "Ursula.hushroom")


def handed_out(file):
    with open_results(file) as results:
        return results.meta("handed_out")


def add_verdict(file, team, *evidence):
    with open_store(file) as store:
        store.note(audit={"teams": [{"team": team, "verdict": "suspect", "evidence": evidence}]})


def test_no_log_and_no_seed_until_it_is_revealed(cards, file):
    with open_results(file) as results:
        assert LOG_MARK in next(results.logs(TIDY)).text
        assert any(LOG_MARK in team.output for team in results.teams())
        hashes = [team.bot for team in results.teams()]
    public = "\n".join(everything_in(cards.site))
    assert LOG_MARK not in public and SEED not in public and "-source" not in public
    assert all(
        each in (cards.site / "run.html").read_text() for each in [commitment(SEED), *hashes]
    )
    with open_store(file) as store:
        store.note(closed=True)
    assert SEED in site_of(file).files["run.html"].decode()


def test_verdicts_and_an_unfinished_run_are_shown(file):
    add_verdict(file, QUITTER, "It scored 97 <in company>.")
    with open_store(file) as store:
        store.note(complete=False)
    files = site_of(file).files
    for name in ("run.html", "teams/zebedee.html"):
        assert b">suspect<" in files[name] and b"It scored 97 &lt;in company&gt;." in files[name]
    assert b"suspect" not in files["teams/proto.html"]
    assert b"Unfinished" in files["index.html"]


def test_aliases_leave_no_name_label_source_or_quotation(cards, file, tmp_path):
    findings = "It scored 97.0 (p < 1e-12).", "Alone, it had a fault: Wilhelmina", f"{QUITTER} did."
    add_verdict(file, QUITTER, *findings)
    key = hushroom_json("report", file, "--out", tmp_path / "site", "--aliases")["aliases"]
    assert set(key) == {TIDY, RUDE, QUITTER, BROKEN} and len(set(key.values())) == 4

    def pages(site):
        return "\n".join(text for text in everything_in(site) if not text.startswith("assets/"))

    named, public = pages(cards.site).lower(), pages(tmp_path / "site")
    for secret in ("__proto", "quill", "zebedee", "yolanda", "xylophones", "wilhelmina", "onerror"):
        assert secret in named and secret not in public.lower()
    assert "-source" not in public and "Ursula" not in public
    assert all((tmp_path / f"site/teams/{alias.lower()}.html").exists() for alias in key.values())
    for harmless in (
        "guessed 0 cards, but turn 2 needs 11",
        "97.0 (p &lt; 1e-12)",
        "Alone, it had a fault",
    ):
        assert harmless in public
    assert handed_out(file) == "report"


def test_replay_html_is_one_file_that_opens_on_a_seat(page, file, tmp_path):
    out = tmp_path / "alone" / "game.html"
    answer = hushroom_json("replay", file, 3, "--html", out, "--seat", "south")
    assert answer == {"number": 3, "out": str(out)} and [*out.parent.iterdir()] == [out]
    visit(page, out)
    assert texts(page, "h1") == ["Guess My Hand, game 3"]
    assert texts(page, "#seat h2")[0].startswith("As South")
    assert handed_out(file) == "replay --html"


def test_a_refused_command_hands_nothing_out(file, tmp_path):
    assert "would be lost" in hushroom("replay", file, "--html", file, status=2).stderr
    mine = write(tmp_path / "course/index.html", "mine")
    assert "would be lost" in hushroom("report", file, "--out", mine.parent, status=2).stderr
    assert [*mine.parent.iterdir()] == [mine] and mine.read_text() == "mine"
    assert handed_out(file) is None


def test_a_read_only_results_file_draws_a_warning(file, tmp_path):
    require_sandbox()  # permissions would not bind root
    read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", file, file]
    command = [*read_only, *HUSHROOM, "report", file, "--out", tmp_path / "site"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Warning: this gives deals away" in done.stderr
    assert (tmp_path / "site/index.html").as_uri() in done.stdout


def test_writing_again_removes_stale_pages_and_nothing_else(tmp_path):
    out = tmp_path / "site"
    Folder(out).write({"index.html": b"old", "teams/gone.html": b"", "games/1.html": b""})
    mine = [write(out / "notes.txt", "mine"), write(out / "teams/photo.html", "mine")]
    outside = write(tmp_path / "outside.txt", "mine")
    with (out / ".hushroom-report").open("a") as listed:
        listed.write(f"../outside.txt\n{outside}\n")
    Folder(out).write({"index.html": b"new"})
    left = {path.name for path in out.rglob("*")}
    assert left == {".hushroom-report", "index.html", "notes.txt", "teams", "photo.html"}
    assert [path.read_text() for path in (*mine, outside)] == ["mine"] * 3
    assert (out / "index.html").read_text() == "new"
    with pytest.raises(InputError, match=r"notes\.txt is not from an earlier report"):
        Folder(out).write({"notes.txt/1.html": b""})
    with pytest.raises(InputError, match="is a file"):
        Folder(outside)


def test_a_big_competition_embeds_a_sample_and_says_how_to_get_more(rooms, tmp_path, monkeypatch):
    plant(rooms.file, tmp_path / "planted.hushroom", games=500, teams=12)
    monkeypatch.setattr(sample, "_WORK_A_REPORT", 1200)
    site = site_of(tmp_path / "planted.hushroom")
    with open_results(tmp_path / "planted.hushroom") as results:
        divisions = {results.stored_game(number).batch.division for number in site.replays}
    assert len(divisions) == 3 < len(site.replays) <= 12
    listing = site.files["replays.html"].decode()
    assert f"holds {len(site.replays)} of 500 games" in listing and 'class="absent"' in listing
    assert "hushroom replay FILE NUMBER --html" in listing
    assert {int(each) for each in re.findall(r"games/(\d+)", listing)} <= site.replays


def test_a_competition_with_no_game_yet_has_a_report(file):
    with open_store(file) as store, store.connection:
        store.connection.execute("UPDATE batches SET current = 0")
    site = site_of(file)
    assert b"0 games" in site.files["index.html"] and not site.replays


@pytest.mark.slow
def test_the_overview_and_its_reports_lead_to_each_other(page, cards, rooms, tmp_path):
    sites = {"guess-my-hand": cards.file, "escape": rooms.file}
    sites = {name: site_of(file, has_parent=True) for name, file in sites.items()}
    for name, site in sites.items():
        Folder(tmp_path / name).write(site.files)
    Folder(tmp_path).write(overview([*sites.values()]))
    visit(page, tmp_path / "index.html")
    for name, title in {"escape": "Escape", "guess-my-hand": "Guess My Hand"}.items():
        page.get_by_role("link", name=title).click()
        page.wait_for_url((tmp_path / name / "index.html").as_uri())
        page.get_by_role("link", name="Hushroom").click()
        page.wait_for_url((tmp_path / "index.html").as_uri())


def test_values_that_json_lacks_do_not_break_a_replay():
    value = {"blob": b"\0", (1, 2): [float("inf"), 1.5]}
    assert json.loads(page_json(value)) == {"blob": "b'\\x00'", "(1, 2)": ["inf", 1.5]}


def test_games_and_the_command_line_load_no_report_code():
    script = "import sys, hushroom.cli.play, hushroom.running.worker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "hushroom.games.escape" in loaded and "hushroom.report" not in loaded
