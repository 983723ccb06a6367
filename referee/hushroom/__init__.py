"""Hushroom's referee. Only `hushroom.games` is a public Python interface."""
