"""Filling in a course system's gradebook."""

import csv
import io
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushroom.commands.gradebook import command
from hushroom.commands.gradebook.command import Grading
from hushroom.commands.terminal import Line
from hushroom.errors import InputError
from hushroom.results.reader import StoredDivision, Team
from hushroom.results.standings import DivisionTable, Standing
from hushroom.results.store import open_store
from hushroom.submissions.submission import Member
from tests.competition.classes import bot_source, zipped
from tests.support import HUSHROOM, hushroom, write

RANKS = {"red": 1, "blue": 2, "green": 3}
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Project 1 (77),Project 10 (78),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,12.50,10.00,(read only)
"Doe, Jane",101,00102,jd@x.edu,A,{},9.50,95.00
"Müller, Zoë",102,00103,zm@x.edu,A,{},,
"Lee, Kim",103,00104,kl1@x.edu,"A, B",{},EX,
"Lee, Kim",104,00105,kl2@x.edu,B,{},,
"Roy, Al",105,00106,ar@x.edu,B,{},,
"""
BLANK = CANVAS.format(*[""] * 5)
FILLED = CANVAS.format(12.5, 10, 7.5, 0, "")
TEAMS = [*RANKS, "broken"]
IN_CANVAS = {team: [Member("canvas", str(101 + n), "user", team)] for n, team in enumerate(TEAMS)}


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    """The ranks are planted. Returns the gradebook's bytes, and what is said of it."""
    folder = tmp_path_factory.mktemp("grades")
    with open_store(file := folder / "r.hushroom") as store:
        store.begin("competition", "escape", "seed", {})
        broken = Team("broken", source="owls_999_901_bot.py", exclusion="It crashed.")
        store.set_field([*map(Team, RANKS), broken], {}, [], [])
    rows = [Standing(team, rank, games_needed=40) for team, rank in RANKS.items()]
    tables = [DivisionTable(StoredDivision("all", "All", {}, True, []), rows)]

    def run(book, members=IN_CANVAS, roster=None, column="Project 1", complete=True, **points):
        with open_store(file) as store:
            kept = {team: [m._asdict() for m in own] for team, own in members.items()}
            store.note(members=kept, complete=complete)
        (folder / "book.csv").write_bytes(book if isinstance(book, bytes) else book.encode())
        roster = roster and write(folder / "roster.csv", roster)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(command, "standings", lambda _: tables)
            grading = Grading(file, folder / "book.csv", column, roster, **points)
        said = "\n".join(block.text for block in grading.account() if isinstance(block, Line))
        return grading.to_bytes(), said

    return run


def resaved(text, **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(csv.reader(io.StringIO(text)))
    return out.getvalue()


SAVINGS = {
    "as exported": lambda text: text.encode(),
    "marked": lambda text: text.encode("utf-8-sig"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode("mac-roman"),
    "unicode text": lambda text: resaved(text, delimiter="\t").encode("utf-16"),
    "big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "decimal commas": lambda text: resaved(text, delimiter=";").replace(".", ",").encode(),
    "all quoted": lambda text: resaved(text, quoting=csv.QUOTE_ALL).encode(),
    "titled": lambda text: f"sep=,\nName,Project 1; autumn\n\n{text},,,\n\n".encode(),
    "a whole sheet": lambda text: ("\n" * 200 + text + ",,,,,,,\n" * 200_000).encode(),
    "capitals": lambda text: text.upper().encode(),
    "no last break": lambda text: text.rstrip().encode(),
    "ids as numbers": lambda text: text.replace(",101,", ",101.0,").encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_only_the_column_changes_however_it_was_saved(grade, saving):
    filled, said = grade(SAVINGS[saving](BLANK))
    assert filled == SAVINGS[saving](FILLED)
    assert "Graded 4 of 5 students" in said and "roy, al (105)" in said.lower()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.text(' ,;"\n\r\t=aé', max_size=6), min_size=4, max_size=4), st.sampled_from(",;\t")
)
def test_any_other_cells_come_back_as_they_were(grade, notes, separator):
    def book(*points):
        rows = [[notes[2 * n], 101 + n, each, notes[2 * n + 1]] for n, each in enumerate(points)]
        writer = csv.writer(out := io.StringIO(), delimiter=separator)
        writer.writerows([["Note", "ID", "Project 1", "More"], *rows])
        return out.getvalue().encode()

    assert grade(book("", "3"))[0] == book(100, 80)


@pytest.mark.parametrize(
    ("book", "column", "members", "points"),
    [
        (
            "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Jo O'Neil,{},20.00\n",
            "Grade",
            [Member("moodle", "7", "participant", "Jo ONeil")],
            [20],
        ),
        (
            'ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in7,Jo,{},"100,00"\n',
            "Bewertung",
            [Member("moodle", "7", "participant", "Jo")],
            [100],
        ),
        (  # The folder's number is the group's, and by chance that of a student outside it.
            "Identifier,Full name,Group,Grade\n"
            "Participant 7,A B,Other,{}\nParticipant 8,C D,Red,{}\nParticipant 9,E F,Red,{}\n",
            "Grade",
            [Member("moodle", "7", "participant", "red")],
            ["", 100, 100],
        ),
        (
            "First name,Last name,ID number,Assignment: Project 1 (Real)\nX,Y,7,{}\nJo,Li,8,{}\n",
            "Project 1",
            [Member("moodle", "7", "participant", "Jo Li")],
            ["", 100],
        ),
        (
            "Last Name,First Name,Username,Project 1 [Total Pts: 30 Score] |55\nLi,Jo,JL1,{}\n",
            "Project 1",
            [Member("blackboard", "jl1", "username")],
            [30],
        ),
        (
            "Name,SID,Email,Project 1,Project 1 - Max Points\nA,7,a@x,{},8.0\nB,,b@x,{},8.0\n",
            "Project 1",
            [Member("gradescope", "007", "sid"), Member("gradescope", "", "sid", "Bo", "B@x")],
            [8, 8],
        ),
        ("Username,Project 1\nRed,{}\nredder,{}\n", "Project 1", [], [100, ""]),
    ],
    ids=["worksheet", "German", "group", "Moodle's export", "Blackboard", "Gradescope", "folder"],
)
def test_each_systems_gradebook(grade, book, column, members, points):
    filled, _ = grade(book.format(*[""] * len(points)), {"red": members}, column=column)
    assert filled.decode() == book.format(*points)


@pytest.mark.parametrize(
    "roster",
    [
        "team,id\nred,101\nred,105\nblue,102\n",
        "Teams of 2026\n\nSTUDENT ID;GROUP\n102;Red\n106;RED\n103;Blue\n",
        'Team,Members\nred,"Jane Doe; AR@x.edu"\nblue,"Muller, Zoe"\n',
        'Team,Emails\nred,"jd@x.edu, ar@x.edu"\nblue,zm@x.edu\n',
        "Team,Member 1,Member 2\nred,Jane Doe,Al Roy\nblue,Zoë Müller,\n",
        "name,canvas_user_id,user_id,login_id,group_name,canvas_group_id\n"
        "Jane,101,00102,,R.E.D.,1\nAl,105,,,R.E.D.,1\nZoë,102,,,Blue,2\nKim,103,,,,\n",
    ],
)
def test_a_roster_places_the_students(grade, roster):
    assert grade(BLANK, {}, roster)[0].decode() == CANVAS.format(12.5, 10, "", "", 12.5)


def test_a_rosters_group_gets_the_grade_of_the_member_who_handed_in(grade):
    filled, _ = grade(BLANK, roster="group,email\nOwls,zm@x.edu\nOwls,ar@x.edu\n")
    assert filled.decode() == CANVAS.format(12.5, 10, 7.5, 0, 10)


@pytest.mark.parametrize(
    ("roster", "doubt"),
    [
        ("team,name\nblue,Kim Lee", "could be Lee, Kim (103) on line 6 or Lee, Kim (104)"),
        ("team,id,email\nblue,102,ar@x.edu", "could be Müller"),
        ("team,member\nblue,105", "could be"),
        ("team,id,name\nblue,999,Al Roy", "Al Roy (999) on line 2 of the roster is not in"),
        ("team,email\nblue,ar@x.edu\ngreen,ar@x.edu", "is in blue and green"),
        ("team,email\npurple,ar@x.edu", "purple is not a team"),
    ],
)
def test_a_student_in_doubt_is_listed_and_not_graded(grade, roster, doubt):
    filled, said = grade(BLANK, {"red": IN_CANVAS["red"]}, roster)
    assert filled.decode() == CANVAS.format(12.5, "", "", "", "")
    assert doubt in said and "went to nobody:\n  blue\n  green\n  broken" in said


def test_without_members_the_name_of_a_canvas_upload_gives_the_id(grade):
    filled, said = grade("ID,Project 1\n999,\n901,\n", {})
    assert filled == b"ID,Project 1\n999,0\n901,\n" and "states no points possible" in said


def test_names_that_differ_only_in_a_vowel_sign_are_two_names(grade):
    filled, _ = grade("Name,Project 1\nराम,\nरमा,\n", {}, "Team,Name\nred,रमा\n")
    assert filled.decode() == "Name,Project 1\nराम,\nरमा,100\n"


def test_the_scale_can_be_set_and_an_excuse_stands(grade):
    filled, said = grade(CANVAS.format("9.00", "EX", 3, "", 4), first=9, last=5.126, excluded=1)
    assert filled.decode() == CANVAS.format(9, "EX", 5.13, 1, 4)
    assert "All: Too few games" in said
    assert "replaced:\n  Lee, Kim (103) on line 6 had 3\n\nExcused" in said


@pytest.mark.parametrize(
    ("book", "options", "message"),
    [
        (BLANK, {"column": "Projekt 1"}, "Did you mean `Project 1 (77)`?"),
        (BLANK.replace("Project 10", "Project 1"), {}, "`Project 1 (77)` and `Project 1 (78)`"),
        (BLANK, {"column": "id"}, "says who a student is"),
        (BLANK, {"column": "Current Score"}, "Canvas works out"),
        (BLANK.replace("12.50", '"1,000"'), {}, "--first-points"),
        (BLANK.replace('"Doe, Jane"', "Doe, Jane"), {}, "Line 4 of"),
        (BLANK.replace('Jane"', "Jane"), {}, "does not close it"),
        (BLANK, {"last": 13}, "Points must fall"),
        (BLANK, {"first": float("nan")}, "Points must fall"),
        (BLANK, {"complete": False}, "unfinished"),
        (BLANK, {"members": {}}, "--roster"),
        (BLANK, {"roster": "red,101"}, "It needs a column Team"),
        (zipped({"xl/workbook.xml": ""}), {}, "Save the sheet as CSV"),
        ("\ufeff", {}, "no header row"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_mistake_is_refused_with_its_cause(grade, book, options, message):
    with pytest.raises(InputError) as raised:
        grade(book, **options)
    assert message in str(raised.value)


def test_a_canvas_download_becomes_an_importable_file_in_two_commands(tmp_path):
    uploads = {"doejane_101_901_bot.py": bot_source(), "müllerzoë_LATE_102_902_bot.py": "def ("}
    (tmp_path / "submissions.zip").write_bytes(zipped(uploads))
    book = write(tmp_path / "book.csv", BLANK)
    settings = "--game", "escape", "--rooms", 2, "--games", 10, "--workers", 1
    hushroom("compete", "submissions.zip", *settings, "--out", "r.hushroom", cwd=tmp_path)
    export = "export", "r.hushroom", "--gradebook", "book.csv", "--column", "Project 1"
    done = hushroom(*export, cwd=tmp_path)
    assert done.stdout == CANVAS.format(12.5, 0, "", "", "")
    assert "Roy, Al (105) on line 8" in done.stderr

    with book.open("a") as same:
        onto = subprocess.run(
            [*HUSHROOM, *export], cwd=tmp_path, stdout=same, stderr=subprocess.PIPE
        )
    assert (onto.returncode, book.read_text()) == (2, BLANK) and b"Use --out" in onto.stderr
    hushroom(*export, "--out", book, cwd=tmp_path)
    assert book.read_text() == done.stdout
