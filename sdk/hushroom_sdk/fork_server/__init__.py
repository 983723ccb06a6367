"""The referee's way to start Python seats quickly. It is no part of a bot's interface.

It lies in the SDK because it runs inside the sandbox. See docs/fair-play.md.
"""
