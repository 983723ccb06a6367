"""What differs between operating systems. `posix.py` and `windows.py` offer the same names."""

import sys

if sys.platform == "win32":
    from hushroom.systems import windows

    system = windows
else:
    from hushroom.systems import posix

    system = posix
