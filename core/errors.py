class RefusalError(Exception):
    """Something cannot be done as asked. The message is for the user, and names the cause."""


class PassingError(RefusalError):
    """The same request may well work later."""
