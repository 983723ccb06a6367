"""What a game says about itself, before any is dealt."""

from pathlib import Path

from hushroom.commands.compete.competition import CompeteOptions
from hushroom.commands.new import languages
from hushroom.commands.play import PlayOptions
from hushroom.games import Entrant, Game, Lineup
from hushroom.games.files import settings_json
from hushroom.games.mistakes import GameMistake
from hushroom.games.presentation import Presentation
from hushroom.games.settings import flag, settings_of
from hushroom.match.conditions import Conditions
from hushroom.submissions.bundled import bundled_names

_OTHER_FLAGS = ("game", "out", "csv", "json", "help", "port")


def vet_settings(game: Game) -> None:
    ours = [
        each for group in (CompeteOptions, PlayOptions, Conditions) for each in settings_of(group)
    ]
    taken = {flag(name) for name in (*(each.name for each in ours), *_OTHER_FLAGS)}
    for setting in (*game.play_settings, *game.competition_settings):
        if flag(setting.name) in taken:
            raise GameMistake(
                f"The setting {setting.name!r} would be {flag(setting.name)}, which is one of "
                "Hushroom's own flags. Rename it."
            )


def vet_files(game: Game) -> None:
    presentation = game.presentation() or Presentation()
    if not isinstance(presentation, Presentation):
        raise GameMistake("`presentation` must return an instance of your `Presentation`.")
    paths = {name: getattr(game, name) for name in ("bot_folder", "starter_folder")}
    paths |= {name: getattr(presentation, name) for name in ("script", "style")}
    for name, path in paths.items():
        if path is not None and not (
            isinstance(path, Path) and path.is_absolute() and path.exists()
        ):
            raise GameMistake(
                f"`{name}` is {path!r}. Give the whole Path of something in your package, such "
                'as Path(__file__).with_name("bots").'
            )
    for folder in game.starter_folder.glob("[!_.]*") if game.starter_folder else ():
        if folder.name not in languages():
            raise GameMistake(
                f"`starter_folder` holds {folder.name!r}. It takes a folder for each language, "
                f"named one of: {', '.join(languages())}."
            )
    if game.house_bot not in (bots := bundled_names(game.name)):
        raise GameMistake(
            f"`house_bot` is {game.house_bot!r}, but the bots are: {', '.join(bots)}."
        )


def lineups_of(game: Game) -> list[Lineup]:
    """Those that `check` tries a bot in."""
    if set(game.sides) != set(range(len(set(game.sides)))) or not game.sides:
        raise GameMistake(f"`sides` is {game.sides}. Number the sides from 0, as in (0, 1, 0, 1).")
    lineups = [case.lineup for case in game.check_cases(Entrant("bot"))]
    if not lineups:
        raise GameMistake("With the default settings there is no lineup to play. Give it one.")
    for lineup in lineups:
        try:
            settings_json(dict(lineup.options))
        except (TypeError, ValueError) as error:
            raise GameMistake(f"A lineup's options are stored as JSON. {error}.") from None
    return lineups
