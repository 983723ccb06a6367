"""The downloads of course systems. Each module groups by team the files that fit its `NAME`."""
