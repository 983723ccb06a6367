"""Recognising a bot that played under another hash, because Hushroom packed it differently."""

from collections.abc import Callable
from contextlib import suppress

from hushroom.games import Game
from hushroom.isolation.workspace import Workspace
from hushroom.submissions.bundled import is_same_code
from hushroom.submissions.files import MAX_MEGABYTES
from hushroom.submissions.snapshot import Snapshot, thaw
from hushroom.submissions.unusable import Unusable


def as_it_played(
    snapshot: Snapshot,
    stored_hash: str | None,
    archive_of: Callable[[str], bytes],
    game: Game,
    workspace: Workspace,
) -> Snapshot:
    """The team's stored snapshot if its own code is the same, so that its games still count."""
    if stored_hash is None or stored_hash == snapshot.hash:
        return snapshot
    with suppress(Unusable):
        stored = thaw(archive_of(stored_hash), game, workspace)
        if stored.size + snapshot.size > MAX_MEGABYTES * 2**20:
            return snapshot  # the two would not fit in memory together
        earlier, files = stored.files(), snapshot.files()
        repackaged = game.course is not None and game.course.is_repackaged(earlier, files)
        if stored.hash == stored_hash and (repackaged or is_same_code(game.name, earlier, files)):
            return stored
    return snapshot
