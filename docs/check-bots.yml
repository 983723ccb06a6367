# Copy this to .github/workflows/ in the course's repository. See pull-requests.md.
name: Check bots
on: pull_request
permissions:
  contents: read
env:
  HUSHROOM: git+https://github.com/YOUR-COURSE/hushroom  # your copy, as pip would take it
  TEAMS: teams                  # the folder that holds one folder or file for each team
  COMPETITION: competition.toml
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Hushroom and its sandbox
        shell: bash
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          # This lifts a protection for the whole machine, which suits only a throw-away runner.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          python -m pip install --quiet "$HUSHROOM"
      - name: Check each team that has changed
        shell: bash
        run: |
          # HEAD is the merge, so HEAD^ is the course's branch. The limits come from there.
          rules=$RUNNER_TEMP/competition.toml
          git show "HEAD^:$COMPETITION" > "$rules"
          git -C "$TEAMS" diff -z --name-only --no-renames --relative HEAD^ HEAD |
            cut -z -d / -f 1 | sort -z -u > "$RUNNER_TEMP/teams"
          status=0
          while IFS= read -r -d '' team; do
            case $team in .* | *.md) continue ;; esac
            [ -e "$TEAMS/$team" ] || continue  # it has withdrawn
            hushroom check "./$TEAMS/$team" --competition "$rules" --sandbox required \
              --format github < /dev/null || status=1
          done < "$RUNNER_TEMP/teams"
          exit $status
