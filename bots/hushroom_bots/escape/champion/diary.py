"""What a player in a small room remembers of the odd turns, or of the even turns."""

from typing import NamedTuple


class Visit(NamedTuple):
    turn: int
    story: str
    """What happened: "unseen", "alone", or three words such as "owner-one-new"."""
    faces: frozenset[int]


NO_VISIT = Visit(0, "unseen", frozenset())


class Diary:
    def __init__(self) -> None:
        self.visits: dict[int, Visit] = {}
        """My latest visit to each handle."""
        self.latest = NO_VISIT
        self.home: int | None = None
        """The handle where I was last alone."""
        self._last_met_at: dict[int, int] = {}

    def record(self, turn: int, handle: int, faces: frozenset[int]) -> None:
        self.latest = self.visits[handle] = Visit(turn, self._story(handle, faces), faces)
        self._last_met_at.update(dict.fromkeys(faces, handle))
        if not faces:
            self.home = handle

    def vacated(self, handle: int) -> bool:
        """Whether I have since met, somewhere else, everybody whom I last met there."""
        faces = self.visits.get(handle, NO_VISIT).faces
        return bool(faces) and all(self._last_met_at[face] != handle for face in faces)

    def _story(self, handle: int, faces: frozenset[int]) -> str:
        if not faces:
            return "alone"
        standing = "owner" if handle == self.home else "back" if handle in self.visits else "first"
        if faces & self.visits.get(handle, NO_VISIT).faces:
            who = "again"  # one of them was here on my last visit, so it may live here
        elif faces <= self._last_met_at.keys():
            who = "known"  # I met them all elsewhere, so they are searching, as I am
        else:
            who = "new"
        return f"{standing}-{crowd(faces)}-{who}"


def crowd(faces: frozenset[int]) -> str:
    return "one" if len(faces) == 1 else "many"
