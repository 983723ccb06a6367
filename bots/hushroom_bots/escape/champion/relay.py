"""Co-ordinated play in a big room: find the holes, spread the news, and shift homes along it.

The last homeless player would need about n / 2 tries to find the last hole. Here everybody
scouts, so somebody soon finds it. Those who know the hole offer their own homes, those who hear
an offer make one too, and the news grows exponentially. A homeless player takes up an offer, the
evicted owner takes up the next, and the last in line moves into the hole.

timetable.py says what each turn is for, and relay_memory.py what a player learns from it. This
file says where a player goes.
"""

from random import Random

from hushroom_bots.escape.champion.relay_memory import Meeting, Memory
from hushroom_bots.escape.champion.timetable import Kind, Plan, Slot, timetable
from hushroom_sdk import EscapeTurn

# A scout meets an owner only if one is out while the other is in, so scouts toss coins. The coin
# leans to going out because owners who have finished their own scouting stay in.
# `python -m scripts.escape.tune 101 --constants` tries other values.
CHANCE_TO_GO_OUT = 0.6
TRIES_FOR_A_FRESH_HANDLE = 10  # a long game can use them all up


class Relay:
    def __init__(self, players: int, rng: Random, plan: Plan) -> None:
        self.players, self.rng = players, rng
        self.memory = Memory(rng)
        self.slots = timetable(plan)
        self.slot: Slot | None = None

    def grab(self, turn: EscapeTurn) -> int:
        if self.slot and turn.held is not None:
            self.memory.learn(
                turn.number - 1, self.slot, Meeting(turn.held, frozenset(turn.others))
            )
        self.slot = next(self.slots)
        self.memory.prepare(self.slot)
        for handle in self.wishes(turn, self.slot):
            if handle is not None and handle != turn.forbidden:
                return handle
        return self.fresh_handle(turn, self.slot)

    def wishes(self, turn: EscapeTurn, slot: Slot) -> list[int | None]:
        """Where I would like to go, best first."""
        me = self.memory
        match slot.kind:
            case Kind.SETTLE | Kind.CLAIM:
                hole = me.hole if me.club and turn.number > me.club.shy_until else None
                return [me.home or me.retry or hole or me.offer]
            case Kind.SPREAD if me.club:
                return self.unless_needed_next(slot, [me.hole])
            case Kind.SPREAD if me.covers_target and me.target.handle != me.home:
                return [me.target.handle]
            case Kind.SCOUT:
                both = [me.home or me.refuge, me.target.handle]
                return both[::-1] if self.goes_out(slot) else both
            case Kind.SHOW:
                return self.unless_needed_next(slot, [me.hole, me.repeating.handle])
            case Kind.ADVERT if me.home and (me.club or me.offer):
                # A crowd at the hole would keep me from the club's meeting after the last advert.
                hole = me.hole if slot.next_kind is Kind.ADVERT else None
                return [me.home, hole, me.repeating.handle]
            case Kind.ADVERT:
                return [me.repeating.handle]
            case Kind.CHECK:
                return [me.hole if me.club and me.club.last_meeting else None, me.home, me.refuge]
        return []

    def unless_needed_next(self, slot: Slot, handles: list[int | None]) -> list[int | None]:
        """Company at the handle that I am about to claim would bar me from it."""
        if slot.next_kind is not Kind.CLAIM:
            return handles
        return [handle for handle in handles if handle != (self.memory.home or self.memory.hole)]

    def goes_out(self, slot: Slot) -> bool:
        me = self.memory
        if not me.suspects_target:
            return False
        # I stay in only so that my own scout can see me. A club member hides from its scout, who
        # then takes its home for a hole. That is as good as true, since it has a hole to go to.
        if me.home is None or me.seen_at_home or me.club:
            return True
        last_chance = slot.next_kind is not Kind.SCOUT
        return last_chance or self.rng.random() < CHANCE_TO_GO_OUT

    def fresh_handle(self, turn: EscapeTurn, slot: Slot) -> int:
        """A random handle that might be a hole."""
        me = self.memory
        barred = [turn.forbidden, me.home, me.hole, me.offer]
        # Two notes of one handle could not be repeated on successive turns.
        noted = [note.handle for note in me.notes] if slot.kind is Kind.NOTE else []
        for _ in range(TRIES_FOR_A_FRESH_HANDLE):
            while (handle := self.rng.randint(1, self.players)) in barred:
                pass
            if handle not in me.owned and handle not in noted:
                break
        return handle
