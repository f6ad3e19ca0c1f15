"""A turn as it happens, and as it ends. The answer goes to stdout, and progress to stderr."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Literal

from assistant import events
from assistant.citations.findings import VerdictGroup, findings, what_was_corrected
from assistant.cli.terminal.labels import print_passage, source_label
from assistant.cli.terminal.output import Output, Styled, err, note, one_line, out, warn
from assistant.cli.terminal.progress import Activity
from assistant.messages import Turn

if TYPE_CHECKING:
    from assistant.cli.terminal.markdown import MarkdownStream

Show = Literal["everything", "progress", "nothing"]
_LONGEST_QUOTE = 400
_LOOKS = {"unsupported": ("! ", "yellow"), "unchecked": ("? ", "cyan"), "supported": ("", "green")}


class AnswerText:
    """Markdown on a terminal, and the model's own characters anywhere else."""

    def __init__(self) -> None:
        self._markdown: MarkdownStream | None = None
        self._line_is_open = False

    def add(self, text: str) -> None:
        if out.is_terminal:
            from assistant.cli.terminal.markdown import MarkdownStream

            self._markdown = self._markdown or MarkdownStream(out)
            self._markdown.add(text)
        elif text:
            out.write(text)
            self._line_is_open = not text.endswith("\n")

    def end(self) -> None:
        markdown, self._markdown = self._markdown, None
        if markdown:
            markdown.close()
        if self._line_is_open:
            self._line_is_open = False
            out.line()


class TurnView:
    def __init__(self, show: Show, *, verbose: bool) -> None:
        self._show = show
        self._verbose = verbose
        self._activity = Activity()
        self._text = AnswerText()

    def show(self, event: events.Event) -> None:
        if self._show == "nothing":
            return
        if isinstance(event, events.Text):
            if self._show == "everything":
                self._activity.stop()
                self._text.add(event.text)
            return
        self.pause()
        match event:
            case events.Searching():
                self._activity.show("Searching")
            case events.Summarising():
                self._activity.show("Summarising earlier turns")
            case events.Thinking():
                self._activity.show("Thinking")
            case events.Retrieved(passages) if self._verbose:
                for number, passage in passages.items():
                    print_passage(err, f"[{number}]", passage, style="dim")
            case events.ToolStarted(call):
                arguments = f" {one_line(call.arguments)}" if self._verbose else ""
                note(f"Using {one_line(call.name, 64)}{arguments}")
                self._activity.show("Working")
            case events.ToolFinished(call, output, is_error):
                if self._verbose:
                    err.line(Styled(output, "dim"), indent=2)
                elif is_error:
                    note(f"  {one_line(call.name, 64)}: {one_line(output, 160)}")
            case events.Correcting():
                self._activity.show("Correcting")
            case events.Corrected(correction) if self._show == "everything":
                _print_block(what_was_corrected(correction))
                out.line()
            case events.Notice(text):
                warn(text)
            case events.Finished(turn) if self._show == "everything":
                print_findings(turn)

    def pause(self) -> None:
        """Clear what is being redrawn, so that something else can be printed."""
        self._activity.stop()
        self._text.end()


def _print_block(block: VerdictGroup) -> None:
    sign, colour = _LOOKS[block.state]
    out.line()
    out.line(Styled(block.heading, f"bold {colour}" if block.heading.endswith(":") else colour))
    for sentence, reason in block.lines:
        why = f" ({one_line(reason, _LONGEST_QUOTE)})" if reason else ""
        out.line(Styled(one_line(sentence), colour), why, indent=2, label=Styled(sign, colour))


def print_findings(turn: Turn) -> None:
    """What follows an answer: what the check made of its claims, and the sources."""
    for block in findings(turn):
        _print_block(block)
    if turn.citations:
        out.line()
        print_sources(turn)
    elif turn.uncited:
        out.line()
        out.line(Styled("Not from the documents: this answer cites none of them.", "yellow"))


def print_sources(turn: Turn) -> None:
    out.line(Styled("Sources", "bold"))
    for citation in sorted(turn.citations, key=lambda each: each.number):
        out.line(*source_label(citation.passage), label=Styled(f"[{citation.number}] ", "bold"))
        if citation.quote:
            out.line(Styled(f'"{one_line(citation.quote, _LONGEST_QUOTE)}"', "dim"), indent=4)


def note_usage(turn: Turn) -> None:
    if turn.usage.input_tokens or turn.usage.output_tokens:
        note(f"{turn.model}: {turn.usage}")


def print_question(output: Output, question: str) -> None:
    output.line(Styled(question, "bold"), label=Styled("> ", "bold cyan"))


def print_transcript(turns: list[Turn]) -> None:
    for index, turn in enumerate(turns):
        if index:
            out.line()
        print_question(out, turn.question)
        if turn.correction:
            _print_block(what_was_corrected(turn.correction))
            out.line()
        text = AnswerText()
        text.add(turn.answer)
        text.end()
        print_findings(turn)


def answer_record(turn: Turn, conversation: str | None) -> dict[str, Any]:
    return {
        "answer": turn.answer,
        "model": turn.model,
        "conversation": conversation,
        "usage": asdict(turn.usage),
        "citations": [
            {
                **citation.to_dict(),
                "document": asdict(citation.passage.identity),
                "out_of_reach": citation.passage.out_of_reach,
            }
            for citation in turn.citations
        ],
        "unsupported": list(turn.unsupported),
        "verdicts": [asdict(verdict) for verdict in turn.verdicts],
        "correction": turn.correction and asdict(turn.correction),
        "uncited": turn.uncited,
        "notices": list(turn.notices),
    }
