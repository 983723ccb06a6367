"""One table of live seats: their processes, sockets, clocks and limits, and the match loop."""
