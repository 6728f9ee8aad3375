"""Errors whose message is written for the user."""


class UserError(Exception):
    """A mistake or fault that is shown as a short message, never as a traceback."""


class Refused(UserError):
    """A well-formed order that the rules do not allow just now."""
