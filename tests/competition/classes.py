"""Folders of submissions, and what a results file holds of their games."""

import io
import textwrap
import zipfile

from hushroom.results.reader import open_results

_BOT = """
    from hushroom_sdk import EscapeBot, GuessMyHandBot, run

    class Room(EscapeBot):
        def grab(self, turn):
            {first}
            stays = turn.held and not turn.others and self.rng.random() < 0.8
            return turn.held if stays else self.rng.choice(turn.legal)

    class Cards(GuessMyHandBot):
        def expose(self, turn):
            {first}
            return self.rng.choice(turn.hand)

        def guess(self, turn):
            return self.rng.sample(turn.unseen, turn.guess_size)

    run(Room, Cards)
"""


def bot_source(first="pass"):
    """It plays both games. `first` is a statement to run before a grab or an exposure."""
    return textwrap.dedent(_BOT).lstrip().format(first=first)


def make_class(folder, **first_statements):
    folder.mkdir(exist_ok=True)
    for team, statement in first_statements.items():
        (folder / f"{team}.py").write_text(bot_source(statement))
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def stored_games(path, *, superseded=False):
    """Everything about each game except how long it took."""
    with open_results(path) as results:
        games = map(results.stored_game, results.game_ids(superseded=superseded))
        return [
            (
                game.id,
                game.batch.division,
                game.lineup.teams,
                game.record.deal,
                game.record.scores,
                game.record.faults,
                game.record.benched,
                list(game.record.steps()),
            )
            for game in games
        ]
