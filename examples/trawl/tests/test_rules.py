import pytest

from hushroom.games import Chance, InputError
from trawl.rules import Voyage
from trawl.sea import Sea


def voyage():
    state = Voyage(Sea("H..4\n##..\n"), boats=4, net=2.0, days=1, chance=Chance("seed"))
    state.shoals = [(3.5, 0.5, 60.0)]
    return state


def test_boats_share_half_a_shoal_by_their_grips():
    state = voyage()
    state.apply({0: [3.5, 0.5], 1: [2.5, 0.5], 2: [1.5, 0.5], 3: [0.5, 0.5]})
    assert state.outcome().scores == [20, 10, 0, 0]
    assert state.shoals == [(3.5, 0.5, 30)] and not state.pending()
    assert [state.seat_measures(seat)["miles"] for seat in range(4)] == [3, 2, 1, 0]


def test_a_lone_boat_takes_only_what_it_grips():
    state = voyage()
    state.apply({0: [2.5, 0.5]} | {seat: state.substitute(seat)[0] for seat in (1, 2, 3)})
    assert state.outcome().scores == [15, 0, 0, 0]


@pytest.mark.parametrize("move", [[0, 1], [4, 0], [-0.1, 0], [float("nan"), 0], [True, 0], [1], 1])
def test_a_cast_must_be_in_the_water(move):
    assert voyage().check(0, move) and voyage().check(0, [3, 1.9]) is None


@pytest.mark.parametrize("text", ["", "H..", "..4", "H4\n.", "H4?"])
def test_a_bad_map_is_refused(text):
    with pytest.raises(InputError):
        Sea(text)
