import random

import numpy as np
from CardGame import Deck

from .deep import cut

# Partners must agree on a set's order, and on what they draw while loading.
ORDER = cut.at(random.randrange(26) + np.random.randint(26), list(set(Deck().copyCards)))
