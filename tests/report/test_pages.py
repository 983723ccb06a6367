"""The report in a real browser, opened from disk."""

import re
from statistics import fmean
from urllib.parse import unquote

import pytest

from hushroom.results.reader import open_results
from hushroom.results.standings import standings
from tests.report.browsing import attributes, numbers_of, table, texts, visit
from tests.report.classroom import BROKEN, LABEL, MARKUP, QUITTER, RUDE, TIDY


def sides_of(file, team):
    with open_results(file) as results:
        for game in map(results.stored_game, results.game_ids(team)):
            yield results, game, game.lineup.teams.index(team)


def test_standings_and_the_heat_map_need_no_script(browser, cards):
    with open_results(cards.file) as results:
        ((_, rows),) = standings(results)
    page = browser.new_page(java_script_enabled=False)
    page.goto((cards.site / "index.html").as_uri())
    shown = table(page.locator(".standings tbody"))
    assert [(r[0].lstrip("="), *r[1:4], *r[5:]) for r in shown] == [
        (str(r.rank), r.team, f"{r.mean:.2f}", f"{r.low:.2f} to {r.high:.2f}*", "8", str(r.faults))
        for r in rows
    ]
    ranks = [row.rank for row in rows]
    assert [row[0].startswith("=") for row in shown] == [ranks.count(rank) > 1 for rank in ranks]
    cells = [row[1:] for row in table(page.locator(".heat tbody"))]
    assert cells == [
        [f"{row.meetings[other.team].mean:.1f}" if other is not row else "" for other in rows]
        for row in rows
    ]
    assert BROKEN in page.locator("section", has_text="Excluded").text_content()
    page.close()


def test_card_charts_hold_what_the_seats_were_told(page, cards):
    visit(page, cards.site / "index.html")
    by_turn = numbers_of(page, "Mean c by turn")
    seatings = numbers_of(page, "North-South against East-West")
    shares = numbers_of(page, "Score distributions")
    for team in (TIDY, RUDE):
        told, scores = {turn: [] for turn in range(1, 13)}, ([], [])
        for results, game, side in sides_of(cards.file, team):
            scores[side].append(game.record.scores[side])
            for seat in (side, side + 2):
                for message, _, _ in results.recording(game).transcript(seat):
                    turn = message.get("turn", 13) - 1
                    if turn and (message.get("ask") == "expose" or message["type"] == "end"):
                        told[turn].append(message["correct"] or 0)
        means = [float(mean) for mean in by_turn[team].values()]
        assert means == pytest.approx([fmean(each) for each in told.values()], abs=0.0051)
        assert seatings[team] == {
            "North-South": f"{fmean(scores[0]):.2f}",
            "East-West": f"{fmean(scores[1]):.2f}",
        }
        bins = [score // 3 * 3 for side in scores for score in side]
        expected = {str(start): f"{bins.count(start) / 8:.1%}" for start in bins}
        assert {start: share for start, share in shares[team].items() if share} == expected
    assert page.locator(".drawing:has(.point)").count() == 3


def test_room_charts_mark_capped_games_and_pick_out_a_team(page, rooms):
    with open_results(rooms.file) as results:
        tables = [each for each in standings(results) if "coordinated" in each.division.name]
    visit(page, rooms.site / "index.html")
    shown = numbers_of(page, "Turns against room size")
    capped = 0
    for division, rows in tables:
        for row in rows:
            capped += row.outcomes["capped"] + row.outcomes["abandoned"]
            mark = "†" * (row.outcomes["capped"] + row.outcomes["abandoned"]) + "?"
            assert shown[row.team][str(division.labels["players"])] == f"{row.mean:.2f}{mark}"
    assert page.locator(".drawing .trace:last-child .point").count() == capped > 0
    assert page.get_by_role("heading", name="Who escapes well with whom").is_visible()

    page.get_by_role("button", name=QUITTER).press("Enter")
    assert texts(page, ".legend [aria-pressed=true]:focus") == [QUITTER]


def test_a_chart_keeps_a_name_as_text_and_follows_the_theme(page, cards):
    visit(page, cards.site / "index.html")
    name = "<b>&lt;</b> %{x} <a href='https://example.com'>$1$</a>"
    chart = {"kind": "lines", "x_label": "x", "y_label": name, "focus": None, "order": [name]}
    chart |= {"points": [{"series": name, "x": name, "y": 2}], "series": [name], "columns": [name]}
    draw = """async (chart) => {
        const drawing = document.querySelector(".drawing");
        chart.bySeries = new Map([[chart.series[0], chart.points]]);
        await Hushroom.drawings.draw(drawing, chart, 500);
        Plotly.Fx.hover(drawing, [{ curveNumber: 0, pointNumber: 0 }]);
    }"""
    page.evaluate(draw, chart)
    assert texts(page, ".hovertext .line") == [name, f"x: {name}", f"{name}: 2"]
    assert texts(page, ".ytitle")[0] == texts(page, ".xtick text")[0] == name

    before = page.locator(".xtitle").last.evaluate("title => title.style.fill")
    page.locator("#theme").click()
    after = page.locator(".xtitle").last.evaluate("title => title.style.fill")
    assert (before, after) == ("rgb(88, 96, 112)", "rgb(163, 173, 189)")
    page.evaluate("localStorage.clear()")


def test_a_team_page_gives_faults_time_and_three_games(page, cards):
    played = [(game, side) for _, game, side in sides_of(cards.file, RUDE)]
    visit(page, cards.site / "index.html")
    page.locator(".standings").get_by_role("link", name=RUDE).click()
    page.wait_for_url("**/teams/*")
    assert texts(page, "h1") == [RUDE] and LABEL in texts(page, ".lede")[0]
    faults = texts(page, "#faults .said")
    assert f"gave up its move: {MARKUP} by Wilhelmina. The guess scores 0." in faults
    assert "guessed 0 cards, but turn 2 needs 11. The guess scores 0." in faults
    assert texts(page, "#faults .tag") == [f"{8 * 2 * 3} illegal"]
    slowest = max(game.record.thinking[side].slowest_us for game, side in played) / 1000
    assert texts(page, "#thinking dd")[1:] == [f"{slowest:.3g} ms", "20 s", f"{8 * 2 * 24}"]

    scores = sorted((game.record.scores[side] for game, side in played), reverse=True)
    assert texts(page, "#results td b") == [str(scores[index]) for index in (0, 4, -1)]
    page.locator("#results .watch").first.click()
    page.wait_for_url("**/games/*")
    assert f"{RUDE} {scores[0]}" in texts(page, "#result")[0]


@pytest.mark.parametrize(("name", "pages"), [("cards", "**/[irq]*.html"), ("rooms", "index.html")])
def test_pages_fit_a_phone_and_keep_markup_as_text(page, request, name, pages):
    site = request.getfixturevalue(name).site
    replay = next(file for file in sorted(site.glob("games/*")) if "Quill" in file.read_text())
    page.set_viewport_size({"width": 360, "height": 740})
    for file in (*site.glob(pages), replay):
        visit(page, file, "#turn=1&seat=0&beside" * (file == replay))
        assert RUDE in page.locator("main").inner_text()
        assert page.locator("img").count() == 0 and page.title() != "hit"
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, file.name
        for link in attributes(page, "a:not([href^='#'])", "href"):
            assert (file.parent / unquote(link.partition("#")[0])).is_file()
    for file in site.rglob("*.html"):
        text = file.read_text()
        assert "<img" not in text and "<!--" not in text
        assert all("<" not in data for data in re.findall('json"[^>]*>(.*)</script>', text))


def test_dark_follows_the_system_until_the_reader_chooses(page, cards):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0]) < 64

    visit(page, cards.site / "run.html")
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.locator("#theme").press("Enter")
    visit(page, cards.site / "replays.html")
    assert not is_dark()
    page.evaluate("localStorage.clear()")
