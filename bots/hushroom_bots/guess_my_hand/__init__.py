"""Bundled bots for Guess My Hand."""
