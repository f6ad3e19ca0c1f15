"""Failures whose message is written for the user."""


class IbidError(Exception):
    """Something failed, and the message says what and how to go on."""


class Unreadable(IbidError):
    """One file could not be read. The message is the cause, without the file's name."""


class Skipped(Unreadable):
    """One file holds nothing to index: it is empty, binary or a secret."""


CREDENTIALS = "a key or credential file"

BINARY = "a binary file"

LOCKED = "locked with a password"

ARCHIVE = "an archive; unpack it to have its files read"
