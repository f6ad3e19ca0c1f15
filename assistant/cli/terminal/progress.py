"""Spinners and progress bars. They go to stderr, and leave nothing behind."""

import time
from typing import TYPE_CHECKING, Self

from assistant.cli.terminal.output import Styled, err, note, one_line, rich_text
from ingest import Progress

if TYPE_CHECKING:
    from rich.live import Live
    from rich.text import Text

STAGES = {
    "reading": "Reading files",
    "ocr": "Reading scans",
    "embedding": "Embedding",
    "indexing": "Indexing",
}
_GLYPHS = ("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏", "━", "─")
_BAR_WIDTH = 24


class Activity:
    """One line that says what is going on. Stop it before printing anything else."""

    def __init__(self) -> None:
        self._live: Live | None = None
        self._label = ""
        self._done = self._total = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def show(self, label: str, done: int = 0, total: int = 0) -> None:
        self._label, self._done, self._total = one_line(label), done, total
        if self._live is None and err.is_terminal:
            self._live = err.live(self._render)

    def on_progress(self, progress: Progress) -> None:
        if progress.stage == "waiting":
            self.stop()
            note("Another ingest is at work on this collection. Waiting for it to finish.")
        else:
            self.show(STAGES[progress.stage], progress.done, progress.total)

    def stop(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _render(self) -> "Text":
        frames, full, empty = ("|/-\\", "#", "-") if err.console.options.ascii_only else _GLYPHS
        line = rich_text(
            Styled(frames[int(time.monotonic() * 10) % len(frames)], "cyan"),
            Styled(f" {self._label}", "dim"),
        )
        if self._total:
            filled = _BAR_WIDTH * min(self._done, self._total) // self._total
            line += rich_text(
                f" {self._done:,}/{self._total:,} ",
                Styled(full * filled, "cyan"),
                Styled(empty * (_BAR_WIDTH - filled), "dim"),
            )
        line.truncate(err.console.width - 1, overflow="crop")
        return line
