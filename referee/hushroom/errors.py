"""Errors that the user sees as a sentence, with no traceback. A bot's fault is never one."""


class HushroomError(Exception):
    """The job failed. The text names the cause and the remedy."""

    exit_status = 1


class InputError(HushroomError):
    """The user's arguments or files are wrong."""

    exit_status = 2
