"""Keys that are typed ahead, while an answer is still coming."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from assistant.cli.terminal.stdin import is_interactive


@contextmanager
def without_echo() -> Iterator[None]:
    """They wait for the next prompt. Echoed, they would break up what is being redrawn."""
    if sys.platform == "win32" or not is_interactive():
        yield
        return
    import termios

    before, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    quiet[3] &= ~termios.ECHO
    termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)


def discard_typed_ahead() -> None:
    """A "y" that was typed before a question was shown is no answer to it."""
    from prompt_toolkit.input import create_input
    from prompt_toolkit.input.typeahead import clear_typeahead

    keyboard = create_input()
    with keyboard.raw_mode():
        while keyboard.read_keys():
            pass
    clear_typeahead(keyboard)
