"""Failures whose message is written for the user."""


class IbidError(Exception):
    """Something failed, and the message says what and how to go on."""


class Unreadable(IbidError):
    """One file could not be read. The message is the cause, without the file's name."""


class Skipped(Unreadable):
    """One file holds nothing to index: it is empty, binary or a secret."""


class UnpacksTooLarge(Unreadable):
    """All that a file holds is past the limit together, so no one member is to blame."""


CREDENTIALS = "a key or credential file"

BINARY = "a binary file"

LOCKED = "locked with a password"

ARCHIVE = "a kind of archive that is not read; unpack it, or pack it as zip or tar"
