"""Measure and draw the Guess My Hand champion."""
