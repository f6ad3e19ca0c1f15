"""Every way in which a command can end badly, as one message and an exit status."""

import errno
import os
from contextlib import suppress
from dataclasses import fields

import typer

from assistant.cli.terminal.output import ReaderLeft, Styled, err
from assistant.errors import SettingsError
from assistant.settings import Settings
from ingest import IbidError

FAILED = 1
WRONG_USE = 2

_SHORTEST_KEY = 8


class WrongUse(IbidError):
    """The arguments do not make sense together."""


def report_failure(error: Exception) -> int:
    """Say what went wrong, and return the exit status for it."""
    if isinstance(error, ReaderLeft):
        return 0
    with suppress(OSError):
        if os.environ.get("IBID_DEBUG"):
            import traceback

            err.write(without_keys("".join(traceback.format_exception(error))))
        err.line(Styled("Error: ", "bold red"), without_keys(_describe(error)))
    if isinstance(error, typer.TyperException):
        return error.exit_code
    return WRONG_USE if isinstance(error, WrongUse | SettingsError) else FAILED


def _describe(error: Exception) -> str:
    match error:
        case IbidError():
            return str(error)
        case typer.TyperException():
            context = getattr(error, "ctx", None)
            hint = f"\nSee `{context.command_path} --help`." if context else ""
            return error.format_message() + hint
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return "The disk is full. Free some space and run this again."
        case OSError(strerror=str(reason)):
            return f"{error.filename}: {reason}." if error.filename else f"{reason}."
        case MemoryError():
            return "There is not enough memory."
        case ExceptionGroup():
            return _describe(error.exceptions[0])
    return (
        f"Something unexpected failed ({type(error).__name__}: {error}). `ibid doctor` checks the "
        "set-up, and IBID_DEBUG=1 shows where it happened."
    )


def without_keys(text: str) -> str:
    """A library's message may repeat the key that it was given."""
    with suppress(IbidError, OSError):
        settings = Settings.load(trust_dotenv=True)
        for setting in fields(settings):
            key = getattr(settings, setting.name) if "is_key" in setting.metadata else None
            if key and len(key) >= _SHORTEST_KEY:
                text = text.replace(key, "[key]")
    return text
