"""The teams of a competition: who is in, and who is excluded and why."""

from collections.abc import Collection, Iterable
from pathlib import Path

from hushroom.commands.compete.competition import Competition
from hushroom.commands.compete.planner import Planner
from hushroom.commands.compete.resume import earlier_teams
from hushroom.errors import HushroomError, InputError
from hushroom.games import Division, Entrant
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.results.database import SIDE_FILE_ENDINGS
from hushroom.results.reader import Results, Team
from hushroom.running.jobs import Launch
from hushroom.running.observer import Observer
from hushroom.running.pool import Pool, in_order
from hushroom.submissions.build import build
from hushroom.submissions.bundled import bundled_names
from hushroom.submissions.class_archive import unpack_class
from hushroom.submissions.contents import listed
from hushroom.submissions.earlier import as_it_played
from hushroom.submissions.files import is_archive
from hushroom.submissions.intake import find_submissions, refuse_clashes
from hushroom.submissions.shadows import blame
from hushroom.submissions.snapshot import Snapshot
from hushroom.submissions.submission import Submission, members_by_team
from hushroom.submissions.unusable import Unusable
from hushroom.text import counted, sentence
from hushroom.userfiles import suggestion


class Field:
    def __init__(self, competition: Competition, workspace: Workspace, observer: Observer) -> None:
        self.teams: dict[str, Team] = {}
        self.snapshots: dict[str, Snapshot] = {}
        self._competition, self._workspace, self._observer = competition, workspace, observer
        self._programs: dict[str, Program] = {}
        self._earlier, game = earlier_teams(competition), competition.game
        self._seated_by_code = True
        self.planner = Planner(competition)
        yardsticks = []
        for name in dict.fromkeys(competition.options.yardsticks):
            if name not in (bundled := bundled_names(game.name)):
                raise InputError(
                    f"The yardstick {name!r} is not a bundled bot. {suggestion(name, bundled)}"
                )
            yardsticks.append(Submission(f"{name} (yardstick)", name))
        entrants = self._submissions()
        self.members = members_by_team(entrants)
        refuse_clashes(entrants + yardsticks)
        for submission in entrants:
            self._add(submission, "yardstick" if self._is_sample(submission) else "entrant")
        for submission in yardsticks:
            self._add(submission, "yardstick")

    def recognise(self, earlier: Results) -> None:
        """A team whose own code is unchanged keeps the hash under which it has played.

        A file that an earlier version began also keeps its seating, and whom it ranked.
        """
        self._seated_by_code = earlier.meta("seated_by_code", False)
        self.planner.recognise(earlier)
        for team in earlier.teams():
            if not self._seated_by_code and team.team in self.teams:
                self.teams[team.team] = self.teams[team.team]._replace(role=team.role)
            if now := self.snapshots.get(team.team):
                kept = as_it_played(now, team.bot, earlier.archive, earlier.game, self._workspace)
                self.snapshots[team.team] = kept
                self.teams[team.team] = self.teams[team.team]._replace(bot=kept.hash)

    def admit(self, pool: Pool, already_in: Collection[tuple[str, str | None]]) -> None:
        """Build and launch every bot that is new to this competition. Exclude those that fail."""
        new = [t.team for t in self._playing() if (t.team, t.bot) not in already_in]
        launches = {}
        for team in new:
            try:
                launches[team] = Launch(self._built(team), self._competition.conditions)
            except Unusable as problem:
                self._exclude(team, problem)
        self._observer.status("launching each team")
        for team, (launched, _) in zip(launches, in_order(pool, launches.values()), strict=True):
            if isinstance(launched, Unusable):  # a cluster's worker could not build it
                self._exclude(team, launched)
            elif launched.failure:
                reason = sentence(f"It {launched.failure.text}")
                cause = blame(self.snapshots[team], launched.output)
                self._exclude(team, Unusable(f"{reason} {cause}".strip(), launched.output))

    def divisions(self, *, without: Collection[str] = (), outline: bool = False) -> list[Division]:
        """Those with the whole field leave out the yardsticks, and the teams in `without`."""
        teams = [team for team in self._playing() if team.role != "house"]
        field = [team for team in teams if team.role == "entrant" and team.team not in without]
        divisions = [each for each in self._plan(teams, outline=outline) if not each.whole_field]
        divisions += [each for each in self._plan(field) if each.whole_field]
        divisions = [division for division in divisions if division.lineups]
        for team, bot in {k: v for each in divisions for k, v in each.house.items()}.items():
            if team not in self.teams:
                self._add(Submission(team, bot), "house")
            elif self.teams[team].role != "house":
                raise InputError(f"The name {team!r} is kept for the house. Rename that team.")
        return divisions

    def check_divisions(self) -> None:
        """Say which settings yield no games, and refuse a competition that has none at all."""
        planned = self._plan(team for team in self._playing() if team.role != "house")
        played = {each.name for each in self.divisions(outline=True)}
        for each in planned:
            if each.name not in played:
                self._observer.note(f"Not played: {each.title}. It needs {each.needs}.")
        if not planned:
            raise InputError("These settings leave out every division. Give at least one.")
        if not played:
            reasons = "".join(
                f"\n{team.team} is excluded: {team.exclusion}\n{team.output}".rstrip()
                for team in self.teams.values()
                if team.exclusion
            )
            raise InputError(
                f"There is no game to play with {counted(len(self._playing()), 'usable team')}. "
                f"Add submissions, or a bundled bot with --yardsticks random.{reasons}"
            )

    def program(self, team: str) -> Program:
        try:
            return self._built(team)
        except Unusable as problem:
            raise HushroomError(
                f"{team} has played in this competition, but cannot be built now. "
                f"Mend that, and run the same command again.\n{problem}"
            ) from None

    def _submissions(self) -> list[Submission]:
        competition = self._competition
        folder, named = competition.submissions, dict(competition.teams)
        if folder and is_archive(folder):
            self._observer.status(f"unpacking {folder}")
            folder, left_out = unpack_class(folder, self._workspace.root)
            if left_out:
                self._observer.note(f"Left out, since no file can be so named: {listed(left_out)}")
            named |= {team: folder / b for team, b in named.items() if b and (folder / b).exists()}
        submissions = [Submission(*each) for each in named.items()]
        if folder:
            ours = [*named.values(), competition.out, competition.csv]
            spoken_for = {
                Path(f"{path.resolve()}{ending}")
                for path in ours
                if isinstance(path, Path)
                for ending in ("", *SIDE_FILE_ENDINGS)
            }
            intake = find_submissions(folder, competition.game, spoken_for)
            submissions += self._earlier.in_folder(intake)
            if intake.passed_over:
                self._observer.note(f"Passed over: {', '.join(intake.passed_over)}.")
        names = [submission.team for submission in submissions]
        if not names:
            raise InputError(
                f"{competition.submissions} holds no submissions. Put each team's bot in it."
            )
        options = competition.options
        for purpose, teams in (("skip", options.skip), ("enter", options.all_divisions)):
            for team in (team for team in teams if team not in names):
                hint = suggestion(team, names)
                raise InputError(f"There is no team {team!r} to {purpose}. {hint}")
        return [each for each in submissions if each.team not in competition.options.skip]

    def _is_sample(self, submission: Submission) -> bool:
        """The course's own player is a team only if the competition file names it."""
        course, named = self._competition.game.course, submission.team in self._competition.teams
        return course is not None and not named and course.is_sample(Path(submission.bot))

    def _add(self, submission: Submission, role: str) -> None:
        name = submission.team
        self._observer.status(f"reading {name}")
        self.teams[name] = Team(name, role, source=submission.source)
        try:
            snapshot = self._earlier.snapshot(submission, self._competition.game, self._workspace)
        except Unusable as problem:
            self._exclude(name, problem)
            return
        self.snapshots[name] = snapshot
        self.teams[name] = self.teams[name]._replace(
            bot=snapshot.hash, label=snapshot.manifest.name
        )

    def _built(self, team: str) -> Program:
        if self._competition.options.scheduler:  # each worker builds what it plays
            return Program(self.snapshots[team].hash, (), self._workspace.root)
        if team not in self._programs:
            self._observer.status(f"building {team}")
            self._programs[team] = build(self.snapshots[team], self._workspace)
        return self._programs[team]

    def _exclude(self, team: str, problem: Unusable) -> None:
        self.teams[team] = self.teams[team]._replace(
            exclusion=problem.reason, output=problem.output
        )

    def _playing(self) -> list[Team]:
        return [team for _, team in sorted(self.teams.items()) if not team.exclusion]

    def _plan(self, teams: Iterable[Team], *, outline: bool = True) -> list[Division]:
        """The game seats teams in the order given, so that order comes from their code alone."""
        snapshots = [(team.team, self.snapshots[team.team]) for team in teams]
        if self._seated_by_code:
            snapshots.sort(key=lambda each: (each[1].fingerprint, each[1].hash))
        everywhere = self._competition.options.all_divisions
        entrants = [Entrant(t, {} if t in everywhere else s.manifest.only) for t, s in snapshots]
        yardsticks = {team.team for team in self.teams.values() if team.role == "yardstick"}
        return self.planner.divisions(entrants, yardsticks, outline=outline)
