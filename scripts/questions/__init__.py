"""The measurements and plots behind docs/questions.md."""
