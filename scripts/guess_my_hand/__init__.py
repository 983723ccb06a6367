"""Train and measure the Guess My Hand champion."""
