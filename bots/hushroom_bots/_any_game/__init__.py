"""What plays a game that brings no bots of its own."""
