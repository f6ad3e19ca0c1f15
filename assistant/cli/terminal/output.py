"""The two streams. Everything printed passes through here, so foreign text stays text."""

import json
import os
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TextIO

from assistant.util.sanitise import safe

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.live import Live
    from rich.text import Text

_WIDEST_TEXT = 110
NARROWEST_COLUMN = 24


def one_line(text: str, limit: int | None = None) -> str:
    """For names and quotations, which must not be able to start a line of their own."""
    text = " ".join(text.split())
    return text if limit is None or len(text) <= limit else text[: limit - 3].rstrip() + "..."


@dataclass(frozen=True, slots=True)
class Styled:
    text: str
    style: str = ""
    link: str | None = None


Part = str | Styled


class ReaderLeft(Exception):
    """Whatever read stdout has had enough, as `head` soon has."""


class Output:
    """One stream: styled and wrapped on a terminal, plain and unwrapped anywhere else."""

    def __init__(self, name: Literal["stdout", "stderr"]) -> None:
        self._name = name
        self._console: Console | None = None

    @property
    def file(self) -> TextIO:
        file: TextIO = getattr(sys, self._name)
        return file

    @property
    def is_terminal(self) -> bool:
        return self.file.isatty() and os.environ.get("TERM") != "dumb"

    @property
    def console(self) -> "Console":
        from rich.console import Console

        if self._console is None or self._console.file is not self.file:
            self._console = Console(
                file=self.file, force_terminal=True, markup=False, emoji=False, highlight=False
            )
        return self._console

    @property
    def text_width(self) -> int:
        return min(self.console.width, _WIDEST_TEXT)

    def write(self, text: str) -> None:
        try:
            self.file.write(safe(text))
            self.file.flush()
        except BrokenPipeError:
            if self is out:  # With only the notices unread, the work is still wanted.
                raise ReaderLeft from None

    def line(self, *parts: Part, indent: int = 0, label: Part = "") -> None:
        """The parts wrap in a column of their own, to the right of the indent and the label."""
        if not (self.is_terminal and any(isinstance(part, Styled) for part in (label, *parts))):
            # Plain text needs no rich, which the quick commands have no time to import.
            text = "".join(part if isinstance(part, str) else part.text for part in (label, *parts))
            self.write(textwrap.indent(safe(text), " " * indent) + "\n")
            return
        margin = rich_text(" " * indent, label)
        lines = []
        if label and self.text_width - len(margin) < NARROWEST_COLUMN:
            lines, margin = [margin], rich_text(" " * (indent + 2))
        for line in rich_text(*parts).wrap(self.console, max(self.text_width - len(margin), 1)):
            lines.append(margin + line)
            margin = rich_text(" " * len(margin))
        for line in lines:
            line.rstrip()
        self.console.print(rich_text("\n").join(lines), soft_wrap=True)

    def live(self, render: Callable[[], "RenderableType"], *, timed: bool = True) -> "Live":
        """Show what `render` returns until stopped; if `timed`, afresh ten times a second."""
        from rich.live import Live

        live = Live(
            get_renderable=render,
            console=self.console,
            auto_refresh=timed,
            refresh_per_second=10,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        live.start()
        return live

    def json(self, value: Any) -> None:
        """One line of ASCII, which is exact and safe in any terminal and any encoding."""
        self.write(json.dumps(value) + "\n")


def rich_text(*parts: Part) -> "Text":
    from rich.style import Style
    from rich.text import Text

    text = Text()
    for part in parts:
        if isinstance(part, str):
            text.append(safe(part))
        else:
            text.append(safe(part.text), Style.parse(part.style) + Style(link=part.link))
    return text


out = Output("stdout")
err = Output("stderr")


def note(message: str) -> None:
    err.line(Styled(message, "dim"))


def warn(message: str) -> None:
    err.line(Styled(message, "yellow"))
