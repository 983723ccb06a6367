"""ZeroMQ as the referee speaks it: frames, one seat's socket, and the way in from afar."""
