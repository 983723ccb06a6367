"""python -P -m hushroom_sdk.simulator FILE CLASS OWN IMPORT_FOLDER...

FILE is the team's module, and OWN the file or folder that is the team's. CLASS is a pattern for
the name of its class, or empty. The current folder is a copy of the simulator's.
"""

import sys

from hushroom_sdk.simulator.seat import main

main(*sys.argv[1:])
