"""Did a team's score depend on anything but its messages? docs/fair-play.md has the method."""
