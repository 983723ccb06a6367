"""The seat's side of the course's own bot interfaces. See docs/course-bots.md."""
