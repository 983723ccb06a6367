"""Importing anything beside this file runs it."""
