"""Asking before anything is changed or deleted."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from assistant.cli.terminal.keyboard import discard_typed_ahead
from assistant.cli.terminal.output import Styled, err, note, one_line, warn
from assistant.cli.terminal.stdin import is_interactive
from assistant.util.sanitise import safe
from ingest import IbidError

if TYPE_CHECKING:
    from assistant.tools.consent import ConsentRequest

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_DIFF_LINES = 40


def confirm_deletion(what: str, confirmed: bool) -> None:
    """A person is asked. A script that names what to delete has said so already."""
    if confirmed or not is_interactive():
        return
    if not typer.confirm(safe(f"Delete {what}?"), err=True):
        raise IbidError("Nothing was deleted.")


def confirm_replacing(file: Path) -> None:
    """Naming an output does not say that an earlier file may go, so a script must give --yes."""
    if not (is_interactive() and typer.confirm(safe(f"Replace {file}?"), err=True)):
        raise IbidError(f"{file} exists already. Give another name, or --yes to replace it.")


class Cancelled(Exception):
    """Ctrl-C was pressed at the prompt, where it is a key and not a signal."""


class ConsentPrompt:
    """Answers a tool's request: yes with `--yes`, no with no terminal, else as the user says."""

    def __init__(self, yes: bool, pause: Callable[[], None], cancel: Callable[[], None]) -> None:
        self._yes = yes
        self._pause = pause
        self._cancel = cancel
        self._always: set[str] = set()

    async def __call__(self, request: "ConsentRequest") -> bool:
        from assistant.tools.consent import Risk

        self._pause()
        summary = one_line(request.summary)
        may_remember = request.risk is Risk.WRITE
        if self._yes or (may_remember and request.tool in self._always):
            note(f"  Allowed: {summary}")
            return True
        if not (is_interactive() and err.file.isatty()):
            warn(f"Not allowed: {summary}. There is no terminal to ask at; --yes allows it.")
            return False

        lines = safe(request.diff).splitlines()
        choices = "[y]es, [n]o" + (f", [a]lways for {request.tool}" if may_remember else "")
        err.line(Styled(summary, "bold yellow" if may_remember else "bold red"))
        _print_diff(lines[:_DIFF_LINES])
        if rest := lines[_DIFF_LINES:]:
            note(f"  ...and {len(rest):,} more lines")
        reply = await self._ask(choices + (", [v]iew the rest" if rest else ""))
        if reply in ("v", "view"):
            _print_diff(rest)
            reply = await self._ask(choices)
        if may_remember and reply in ("a", "always"):
            self._always.add(request.tool)
            return True
        return reply in ("y", "yes")

    async def _ask(self, choices: str) -> str:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.output import create_output

        session = PromptSession[str](output=create_output(err.file), interrupt_exception=Cancelled)
        discard_typed_ahead()
        try:
            reply = await session.prompt_async(safe(f"Allow? {choices}: "), handle_sigint=False)
        except Cancelled:
            self._cancel()
            return "no"
        except EOFError:
            return "no"
        return reply.strip().lower()


def _print_diff(lines: list[str]) -> None:
    for line in lines:
        err.line(Styled(line, _DIFF_STYLES.get(line[:1], "")), indent=2)
