"""The one error that users see."""


class BootcampError(Exception):
    """A command could not do its job. The message names the cause and the next step (exit 2)."""
