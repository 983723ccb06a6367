"""Each ruling of docs/games.md, on positions that are set by hand."""

from collections import Counter

import pytest

from hushroom.games import Entrant, Lineup
from hushroom.games.chance import Chance, deal_chance, seat_seed
from hushroom.games.escape.rules import Numbering, Room
from hushroom.games.guess_my_hand.rules import DECK, CardTable, deal
from hushroom.games.registry import find_game


def room(size, sides=None, max_turns=50):
    """Everybody numbers the handles as the room does."""
    options = {"mode": "independent", "max_turns": max_turns, "max_faults": 20}
    lineup = Lineup(("a", "b"), sides or (0,) * size, options)
    players = [[(other - seat) % size + 1 for other in range(size)] for seat in range(size)]
    return Room(lineup, [Numbering(range(size), names) for names in players], Chance("x"))


def grab(state, *handles):
    state.apply(dict(enumerate(handles)))


def test_a_crowd_may_not_repeat_but_a_lone_holder_may():
    state = room(3)
    grab(state, 1, 1, 2)
    assert state.act_view(1) == {"ask": "grab", "held": 1, "others": [3], "forbidden": 1}
    assert state.act_view(2) == {"ask": "grab", "held": 2, "others": [], "forbidden": None}
    assert "no-repeat" in state.check(0, 1)
    assert state.check(2, 2) is None
    assert state.substitute(0)[0] in (2, 3)
    grab(state, 3, 2, 2)
    assert state.check(0, 1) is None


def test_escape_ends_on_the_first_turn_with_everybody_alone():
    state = room(3)
    grab(state, 1, 1, 1)
    grab(state, 2, 3, 2)
    grab(state, 1, 3, 1)
    grab(state, 2, 1, 3)
    assert state.outcome() == ("escaped", [4, 4, 4])


@pytest.mark.parametrize(
    ("size", "handles", "outcome"),
    [
        (1, [1], ("escaped", [1])),
        (2, [1, 2], ("escaped", [1, 1])),
        (2, [2, 2], ("capped", [50, 50])),
    ],
)
def test_the_smallest_rooms_end_at_once(size, handles, outcome):
    state = room(size)
    grab(state, *handles)
    assert state.outcome() == outcome


@pytest.mark.parametrize(("last", "outcome"), [((2, 2, 2), "capped"), ((2, 3, 1), "escaped")])
def test_the_last_turn_before_the_cap_is_still_played(last, outcome):
    state = room(3, max_turns=2)
    grab(state, 1, 1, 3)
    grab(state, *last)
    assert state.outcome() == (outcome, [2, 2, 2])


def test_a_lost_seat_abandons_the_game_at_its_own_teams_cost():
    state = room(4, sides=(0, 1, 0, 1))
    state.lose([1])
    assert state.outcome() == ("abandoned", [None, 50, None, 50])


def test_every_player_is_number_one_to_itself():
    for seat in range(6):
        numbering = Numbering.drawn(seat, 6, Chance("x"))
        assert numbering.players[seat] == 1
        assert sorted(numbering.players) == [1, 2, 3, 4, 5, 6]


def table_of_suits():
    """North holds the clubs, East the diamonds, South the hearts and West the spades."""
    table = CardTable([DECK[start : start + 13] for start in range(0, 52, 13)], Chance("x"))
    for seat in range(4):
        assert table.pending() == (seat,)
        table.apply({seat: table.hands[seat][0]})
    return table


def test_a_guess_scores_its_hits_and_only_the_guesser_is_told():
    table = table_of_suits()
    hearts = list(DECK[27:39])
    table.apply({0: hearts, 1: hearts, 2: None, 3: [*DECK[14:19], *DECK[:7]]})
    assert [table.act_view(seat)["correct"] for seat in range(4)] == [12, 0, None, 5]
    while pending := table.pending():
        table.apply({seat: table.substitute(seat)[0] for seat in pending})
    assert table.outcome() == ("finished", [12, 5, 12, 5])
    assert [seat for seat, _ in table.end_view(2)["exposed"]] == ["N", "E", "S", "W"]


@pytest.mark.parametrize(
    ("guess", "complaint"),
    [
        (list(DECK[:8]), "guessed 8 cards, but turn 1 needs 12"),
        (["2C"] * 12, "2C more than once"),
        ([*DECK[:11], "10H"], "'10H', but a card is"),
        ("2C", "a guess is a list"),
    ],
)
def test_an_illegal_guess_is_explained(guess, complaint):
    assert complaint in table_of_suits().check(0, guess)


def test_any_card_may_be_guessed_even_ones_own():
    assert table_of_suits().check(0, list(DECK[:12])) is None


def test_deals_are_even():
    holders = Counter(
        next(seat for seat, hand in enumerate(deal(deal_chance("s", n))) if "AS" in hand)
        for n in range(2000)
    )
    assert all(430 < holders[seat] < 570 for seat in range(4))


def test_chance_never_changes_because_stored_games_are_dealt_again_from_it():
    assert " ".join(deal(deal_chance("1", 1))[0]) == "5C 6C KC AC 7D 9D 5H JH QH 2S 7S 9S TS"
    assert list(Numbering.drawn(2, 6, deal_chance("1", 1)).handles) == [3, 4, 1, 2, 0, 5]
    assert seat_seed("1", 1, 0) == 176003510


def test_escape_plans_every_kind_of_division():
    game = find_game("escape")
    settings = {each.name: each.default for each in game.competition_settings}
    settings |= {"rooms": [5], "with_random": True, "together_seats": [2]}
    entrants = [Entrant("a"), Entrant("b"), Entrant("c", {"mode": "coordinated"}), Entrant("d")]
    planned = {each.name: len(each.lineups) for each in game.divisions(entrants, settings)}
    assert planned == {
        "coordinated-5": 4,
        "independent-6": 3,
        "independent-9-with-random": 3,
        "together-2-each": 1,
        "together-2-each-with-random": 1,
    }
