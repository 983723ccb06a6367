"""Bundled bots for Escape."""
