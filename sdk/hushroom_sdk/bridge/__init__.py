"""Runs inside a seat, between the referee and a bot that cannot use the seat's own socket."""
