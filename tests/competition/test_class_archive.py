"""An archive of the class is the same class as its folder."""

import shutil

import pytest

from hushroom.commands.compete.competition import read_competition
from hushroom.commands.compete.field import Field
from hushroom.errors import InputError
from hushroom.isolation.workspace import open_workspace
from hushroom.running.observer import Observer
from hushroom.submissions import class_archive, contents, files
from tests.competition.classes import bot_source, zipped
from tests.support import write

BOT = bot_source().encode()
CLASSES = {
    "plain": {"a.py": BOT, "b/bot.py": BOT, "c.zip": zipped({"bot.py": BOT}), "d.zip": b"PK"},
    "canvas": {"red_222_701_bot-1.py": BOT, "red_222_702_w.txt": b"1", "zoë_333_703_bot.py": BOT},
    "moodle": {"Ann Lee_17_assignsubmission_file/bot.py": BOT},
    "gradescope": {
        "assignment_1_export/submission_5/bot.py": BOT,
        "assignment_1_export/submission_metadata.yml": b"submission_5: {':submitters': []}",
    },
}


@pytest.fixture(scope="module")
def field_of():
    with open_workspace("off") as workspace:
        yield lambda path: Field(read_competition(path, {"game": "escape"}), workspace, Observer())


@pytest.mark.parametrize(("kind", "wrapped"), [("zip", False), ("gztar", True)])
@pytest.mark.parametrize("system", CLASSES)
def test_it_gives_the_teams_hashes_and_members_of_its_folder(
    tmp_path, field_of, system, kind, wrapped
):
    files.write_files(CLASSES[system], folder := tmp_path / "in")
    if system == "plain":
        (folder / "nothing").mkdir()
    inside = (tmp_path, "in") if wrapped else (folder,)
    shutil.make_archive(tmp_path / "all", kind, *inside)
    packed, loose = field_of(next(tmp_path.glob("all.*"))), field_of(folder)
    assert any(team.bot for team in loose.teams.values())
    assert (packed.teams, packed.members) == (loose.teams, loose.members)


def test_one_teams_excess_costs_only_that_team(tmp_path, field_of):
    many = {f"many/{number}.txt": "" for number in range(contents.MAX_FILES + 1)}
    odd = {"odd/bot.py": BOT, "odd/bot.py/x": "x", f"odd/{'n' * 300}": "x", "odd/" * 900 + "x": "x"}
    (tmp_path / "all.zip").write_bytes(zipped(many | odd | {"sound.py": BOT}))
    teams = field_of(tmp_path / "all.zip").teams
    assert "5,000 files" in teams["many"].exclusion
    assert (teams["odd"].exclusion, teams["sound"].exclusion) == (None, None)


def test_a_competition_file_can_name_a_team_inside_it(tmp_path, field_of):
    (tmp_path / "all.zip").write_bytes(zipped({"a.py": BOT, "b.py": BOT}))
    file = write(tmp_path / "c.toml", 'submissions = "all.zip"\n[teams]\nRed = "a.py"')
    assert {name: t.exclusion for name, t in field_of(file).teams.items()} == {
        "Red": None,
        "b": None,
    }


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({"a.py": BOT})[:-30], "damaged or incomplete. Download it again"),
        (zipped({"../a.py": BOT}), "leads outside its folder. Download"),
        (zipped({"a.py": bytes(2**20 + 1)}), "larger than 1 MB. Download"),
        (zipped({"mine/bot.toml": "", "mine/bot.py": BOT}), "all.zip is one bot"),
        (zipped({}), "all.zip holds no submissions"),
    ],
    ids=["cut", "outside", "large", "one bot", "empty"],
)
def test_a_bad_one_is_refused_with_its_cause(tmp_path, field_of, monkeypatch, data, message):
    monkeypatch.setattr(class_archive, "MAX_MEGABYTES", 1)
    (tmp_path / "all.zip").write_bytes(data)
    with pytest.raises(InputError, match=message):
        field_of(tmp_path / "all.zip")
