"""Live seats, and the tables that hold them: processes, bots launched by hand, and objects."""
