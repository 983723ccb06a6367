"""The seat's side of `hushroom.isolate`: it runs a player that was written for a simulator."""
