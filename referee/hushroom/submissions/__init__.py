"""From what a user hands in to a program that can take a seat. Nothing here imports a bot."""
