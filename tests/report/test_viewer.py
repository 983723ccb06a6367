"""The replay viewer in a real browser."""

import pytest

from hushroom.match.replay import Replay
from hushroom.report.viewer import viewer_page
from hushroom.results.reader import open_results
from tests.report.big_room import write_big_room
from tests.report.browsing import (
    attributes,
    choose_seat,
    messages_shown,
    settle,
    table,
    texts,
    visit,
    watch,
)
from tests.report.classroom import MARKUP, QUITTER, RUDE, TIDY, find_game, heard, install_toy_game
from tests.support import SAMPLES, hushroom, write


def cards_at(page, selector):
    return set(attributes(page, f"{selector}[data-card]", "data-card"))


def crowds_shown(page):
    titles = attributes(page, "#truth .wall .handle:not(.empty)", "title")
    return dict(title.split(": ") for title in titles)


def crowds_expected(state, moves):
    return {
        f"Handle {handle + 1}": f"seat{'s' * (len(seats) > 1)} {', '.join(map(str, seats))}"
        for handle, seats in state.crowds(moves).items()
    }


def test_controls_keys_and_links(page, cards):
    def position():
        return int(page.input_value("#slider"))

    visit(page, next(cards.site.glob("games/*")))
    assert texts(page, "#position") == ["Start"]
    for key, expected in [
        ("ArrowRight", 1),
        ("Shift+ArrowRight", 5),
        ("Shift+ArrowRight", 10),
        ("ArrowLeft", 9),
        ("Shift+ArrowLeft", 5),
        ("End", 60),
        ("ArrowRight", 60),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        assert position() == expected, key
    page.locator("#slider").fill("17")
    page.click("#forward")
    page.click("#back")
    for key in "]]b":
        page.keyboard.press(key)
        settle(page)
    page.wait_for_url("**#turn=4&step=2&seat=1&beside")
    page.reload()
    settle(page)
    assert (position(), page.input_value("#view")) == (17, "1")
    assert page.is_visible("#seat") and page.is_visible("#truth")

    page.keyboard.press("t")
    assert not page.is_visible("#seat")
    page.keyboard.press(" ")
    page.wait_for_function("document.getElementById('slider').value > 17")
    page.get_by_role("button", name="Pause").click()
    page.evaluate("location.hash = 'turn=11&seat=99'")
    page.wait_for_function("document.getElementById('slider').value == 55")
    page.select_option("#speed", "10")
    page.get_by_role("button", name="Play").click()
    page.get_by_role("button", name="Play").wait_for()
    assert texts(page, "#position") == ["Turn 12 of 12: all guess"] and position() == 60


def test_the_card_table_shows_each_guess_with_its_hits(page, cards, tmp_path):
    game = find_game(cards.file, TIDY, RUDE)
    watch(page, cards.file, game, tmp_path)
    with open_results(cards.file) as results:
        replay = Replay(results.recording(game))
    for step in replay.steps():
        if replay.state.guessing:
            page.keyboard.press("Shift+ArrowRight")
            guess, hands = set(step.moves[0]), replay.state.hands
            hits = guess & set(hands[2])
            assert cards_at(page, "#truth .chair.north .guess .hit") == hits
            assert cards_at(page, "#truth .chair.north .guess .miss") == guess - hits
            held = set(hands[3]) if len(guess) > 1 else set()  # the last card needs no step
            assert cards_at(page, "#truth .chair.west .hand :not(.exposed)") == held
            assert texts(page, "#truth .north .c") == [f"c = {len(hits)} of {len(guess)}"]
        if step.number == 4:
            assert MARKUP in texts(page, "#truth .faults")[0]
    assert texts(page, "#truth .total") == [str(score) for score in game.record.scores[:2]]


@pytest.mark.parametrize(
    ("name", "teams"),
    [
        ("cards", (TIDY, RUDE)),
        ("cards", (QUITTER, TIDY)),
        ("rooms", (RUDE, TIDY)),
        ("rooms", (QUITTER, TIDY)),
    ],
    ids=["faulty cards", "dead cards", "faulty room", "abandoned room"],
)
def test_a_seat_shows_exactly_what_its_bot_received(page, request, tmp_path, name, teams):
    file = request.getfixturevalue(name).file
    game = find_game(file, *teams)
    watch(page, file, game, tmp_path, "#turn=99")
    for seat in range(4):
        choose_seat(page, seat)
        with open_results(file) as results:
            sent = [each.message for each in results.recording(game).transcript(seat)]
        assert messages_shown(page) == sent
        # A bot that has died cannot print the fault that says so.
        died = any(loss.seat == seat for loss in game.record.losses)
        assert heard(file, game, seat) == sent[: -1 if died else None]
        assert not page.is_visible("#truth") and not page.is_visible("#result")


def test_a_chair_never_shows_a_card_or_a_c_too_early(page, cards, tmp_path):
    game, east = find_game(cards.file, TIDY, RUDE), 1
    with open_results(cards.file) as results:
        sent = list(results.recording(game).transcript(east))
    watch(page, cards.file, game, tmp_path, f"#seat={east}")
    for position in range(17):
        due = [sent[0].message] + [
            message
            for message, step, _ in sent[1:-1]
            if step + (message["type"] == "fault") <= position
        ]
        assert messages_shown(page) == due
        told = {card for message in due for _, card in message.get("exposed", ())}
        assert cards_at(page, "#seat .hand .card") == told | set(due[0]["hand"])
        correct = [each["correct"] for each in due if each.get("ask") == "expose"][1:]
        sheet = [cell for cell in table(page.locator("#seat .sheet"))[1][1:-1] if cell]
        assert sheet == ["\N{EN DASH}" if c is None else str(c) for c in correct]
        page.keyboard.press("ArrowRight")
    assert len(correct) == 3 and page.locator("#seat .hit, #seat .miss").count() == 0


def test_the_room_and_a_seat_each_use_their_own_numbering(page, rooms, tmp_path):
    game = find_game(rooms.file, RUDE, TIDY)
    watch(page, rooms.file, game, tmp_path, "#seat=1&beside")
    told = [message for message in heard(rooms.file, game, 1) if message["type"] == "act"]
    with open_results(rooms.file) as results:
        replay = Replay(results.recording(game))
    for step, next_request in zip(replay.steps(), told[1:], strict=False):
        page.click("#forward")
        assert crowds_shown(page) == crowds_expected(replay.state, step.moves)
        assert attributes(page, "#seat .mine", "data-handle") == [str(next_request["held"])]
        assert texts(page, "#seat .other") == [str(other) for other in next_request["others"]]
        barred = attributes(page, "#seat .wall .crowd", "data-handle")
        assert barred == [str(each) for each in [next_request["forbidden"]] if each]
    assert any(request["forbidden"] for request in told)
    page.locator("#truth button.player", has_text="2").click()
    settle(page)
    assert texts(page, "#seat h2") == [f"As seat 2 ({game.lineup.team_at(2)}) saw it"]


@pytest.mark.slow
def test_a_room_of_1000_fits_the_screen_and_says_where_it_is_cut(page, tmp_path):
    file = write_big_room(tmp_path / "big.hushroom", players=1000, turns=3)
    with open_results(file) as results:
        game = results.stored_game(1)
        html = viewer_page(results, game, 2, game=results.game, root=None, links={})
        replay = Replay(results.recording(game))
        expected = crowds_expected(replay.state, next(replay.steps()).moves)
        sent = [each.message for each in results.recording(game).transcript(999)]
    (tmp_path / "big.html").write_bytes(html)
    visit(page, tmp_path / "big.html", "#turn=1")
    assert crowds_shown(page) == expected
    wall = page.locator("#truth .wall").bounding_box()
    assert wall["y"] + wall["height"] <= page.viewport_size["height"]
    assert page.locator("#truth .wall .handle").first.bounding_box()["width"] >= 16
    assert "up to turn 2" in texts(page, "main > .banner")[0]
    page.keyboard.press("[")
    settle(page)
    page.keyboard.press("End")
    assert messages_shown(page) == sent[:-1]


@pytest.mark.slow
def test_a_game_with_no_viewer_gets_standings_and_a_plain_replay(page, tmp_path):
    environment = install_toy_game(tmp_path)
    source = (SAMPLES / "plain_bot.py").read_text().replace("self.choose(message)", "7")
    bot = write(tmp_path / "bots/seven.py", source)
    place = {"env": environment, "cwd": tmp_path}
    hushroom("play", "nearest", bot, bot, "--sandbox", "off", "--out", "toy.hushroom", **place)
    hushroom("report", "toy.hushroom", "--out", "site", **place)

    visit(page, tmp_path / "site/index.html")
    assert texts(page, ".standings tbody th") == ["seven", "seven-2"]
    visit(page, tmp_path / "site/games/1.html", "#turn=1&seat=0&beside")
    assert texts(page, ".narration li") == ["turn 1: seat 0 plays 7", "turn 1: seat 1 plays 7"]
    assert [message["type"] for message in messages_shown(page)] == ["start", "act", "end"]
    assert page.get_by_text("It replied 7").is_visible()
