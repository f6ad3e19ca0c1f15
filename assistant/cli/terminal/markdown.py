"""Markdown on a terminal, drawn while it arrives."""

import threading
from typing import TYPE_CHECKING, ClassVar

from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.table import Table
from rich.text import Text

from assistant.cli.terminal.output import Output
from assistant.util.sanitise import parse_markdown, safe

if TYPE_CHECKING:
    from rich.live import Live

_REDRAW_SECONDS = 0.05
_LONG_BLOCK_LINES = 60
_LIVE_CHARACTERS = 6000


class _FoldingTable(TableElement):
    """A cell that is too wide goes on in the next line. rich would cut its figure short."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class _Markdown(Markdown):
    elements: ClassVar = Markdown.elements | {"table_open": _FoldingTable}


class MarkdownStream:
    """Prints each finished block once, and redraws only the one that is still growing."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._live: Live | None = None
        self._pending = ""
        self._needs_gap = False
        # rich's own timer could draw in the middle of a print, and leave a line on screen twice.
        self._drawing = threading.Lock()
        self._timer: threading.Timer | None = None

    def add(self, text: str) -> None:
        with self._drawing:
            for piece in safe(text).splitlines(keepends=True):
                self._pending += piece
                if piece.endswith("\n"):
                    self._print_finished()
            if self._timer is None:
                self._timer = threading.Timer(_REDRAW_SECONDS, self._redraw)
                self._timer.start()

    def close(self) -> None:
        with self._drawing:
            if self._timer:
                self._timer.cancel()
            rest, self._pending = self._pending, ""
            if self._live:
                self._live.stop()
                self._live = None
            self._print(self._render(rest))

    def _redraw(self) -> None:
        with self._drawing:
            self._timer = None
            if self._pending:
                self._live = self._live or self._output.live(self._render_tail, timed=False)
                self._live.refresh()

    def _print_finished(self) -> None:
        lines = self._pending.splitlines(keepends=True)
        tokens = parse_markdown(self._pending)
        starts = [token.map[0] for token in tokens if token.level == 0 and token.map]
        if len(starts) > 1:
            finished, rest = lines[: starts[-1]], lines[starts[-1] :]
        elif len(lines) > _LONG_BLOCK_LINES:
            finished, rest = _cut_long_block(lines, tokens)
        else:
            return
        self._pending = "".join(rest)
        rendered = self._render("".join(finished))
        self._needs_gap = len(starts) > 1
        with self._output.console:  # One write, so that nothing flickers.
            if self._live:
                self._live.refresh()
            self._print(rendered)

    def _print(self, lines: list[Text]) -> None:
        if lines:
            self._output.console.print(Text("\n").join(lines), soft_wrap=True)

    def _render_tail(self) -> Text:
        lines = self._render(self._pending[-_LIVE_CHARACTERS:])
        # What scrolls off the screen could not be erased.
        return Text("\n").join(lines[-max(self._output.console.height - 2, 1) :])

    def _render(self, markdown: str) -> list[Text]:
        console = self._output.console
        document = _Markdown("", hyperlinks=False, code_theme="ansi_dark")
        document.parsed = parse_markdown(markdown)
        options = console.options.update_width(self._output.text_width)
        lines: list[Text] = []
        for segments in console.render_lines(document, options, pad=False):
            line = Text.assemble(*((part.text, part.style or "") for part in segments))
            line.rstrip()
            if line or lines:
                lines.append(line)
        while lines and not lines[-1]:
            lines.pop()
        return [Text(), *lines] if lines and self._needs_gap else lines


def _cut_long_block(lines: list[str], tokens: list[Token]) -> tuple[list[str], list[str]]:
    """Part a block in two that each read as the whole would, so neither grows without end."""
    if not tokens or not tokens[0].map:
        return lines, []
    first, end = tokens[0].map
    if tokens[0].type == "fence":
        return lines[:-2], [lines[first], *lines[-2:]]
    if tokens[0].type == "table_open" and end == len(lines):
        return lines[:-1], [*lines[first : first + 2], lines[-1]]
    items = [token.map[0] for token in tokens if token.type == "list_item_open" and token.map]
    cut = items[-1] if len(items) > 1 else len(lines)
    return lines[:cut], lines[cut:]
