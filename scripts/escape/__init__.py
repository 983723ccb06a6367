"""Tune and measure the Escape champion. See docs/champion-escape.md."""
