"""Copy an answer to the clipboard of the machine at which the user sits."""

import base64
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import PurePath

from assistant.citations.findings import findings
from assistant.cli.terminal.output import err, one_line, out
from assistant.messages import Turn
from assistant.util.sanitise import safe
from ingest import IbidError

PATIENCE_SECONDS = 3

_UNCONFIRMED = "ibid cannot tell whether it took it. If nothing pastes, use /export."


def with_sources(turn: Turn) -> str:
    """What the check doubted goes along, so that it does not pass for checked elsewhere."""
    lines = [turn.answer.strip()]
    for group in findings(turn):
        if group.state != "supported":
            lines += ["", group.heading, *(f"- {one_line(each)}" for each, _ in group.lines)]
    if turn.citations:
        lines += ["", "Sources"]
    for citation in sorted(turn.citations, key=lambda each: each.number):
        labels = PurePath(citation.passage.source).name, str(citation.passage.place)
        lines.append(f"[{citation.number}] {one_line(', '.join(filter(None, labels)))}")
    if turn.uncited:
        lines += ["", "Not from the documents: this answer cites none of them."]
    return safe("\n".join(lines))


def copy(text: str) -> str:
    """Returns a sentence that claims no more than is known."""
    # Over SSH, a clipboard program would fill the clipboard of the wrong machine.
    is_remote = any(name in os.environ for name in ("SSH_CONNECTION", "SSH_TTY"))
    if not is_remote and any(_run(command, text, encoding) for command, encoding in _programs()):
        return "Copied the last answer."
    if "TMUX" in os.environ and _run(["tmux", "load-buffer", "-w", "-"], text, "utf-8"):
        return f"Copied to tmux's buffer, and offered to your terminal's clipboard; {_UNCONFIRMED}"
    terminal = next((stream for stream in (err, out) if stream.is_terminal), None)
    if terminal is None:
        raise IbidError("There is no clipboard here, and no terminal to ask. Use /export.")
    # The OSC 52 request. It must go round `Output.write`, which lets no control character through.
    terminal.file.write(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a")
    terminal.file.flush()
    return f"Offered the last answer to your terminal's clipboard; {_UNCONFIRMED}"


def _programs() -> Iterator[tuple[list[str], str]]:
    """Each with the encoding that it reads."""
    if sys.platform == "darwin":
        yield ["env", "LC_ALL=en_US.UTF-8", "pbcopy"], "utf-8"
    if sys.platform == "win32" or "WSL_DISTRO_NAME" in os.environ:
        yield ["clip.exe"], "utf-16"
    if os.environ.get("WAYLAND_DISPLAY"):
        yield ["wl-copy"], "utf-8"
    if os.environ.get("DISPLAY"):
        yield ["xclip", "-selection", "clipboard"], "utf-8"
        yield ["xsel", "--clipboard", "--input"], "utf-8"


def _run(command: list[str], text: str, encoding: str) -> bool:
    # xclip stays behind to serve the text, and would hold a pipe open.
    quiet = subprocess.DEVNULL
    try:
        done = subprocess.run(
            command,
            input=text.encode(encoding),
            stdout=quiet,
            stderr=quiet,
            timeout=PATIENCE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0
