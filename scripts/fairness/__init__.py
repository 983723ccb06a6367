"""Long trials of the fair clock and the audit. docs/fair-play.md gives their results."""
