"""Static pages about a results file. See docs/report.md."""
