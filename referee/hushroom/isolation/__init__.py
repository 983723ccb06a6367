"""Running a team's code apart from everything else, and measuring what it uses."""
