import os
import re
import time
import unicodedata

import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.cli.terminal import markdown
from assistant.cli.terminal.labels import file_link, print_table
from assistant.cli.terminal.markdown import MarkdownStream
from assistant.cli.terminal.output import Output, Styled, out
from assistant.util.sanitise import safe
from tests.support.cli import Screen

ANSWER = """\
# Terms

The rent is **4,200 euros** [1], and the lease, which may be renewed, ends in February 2029 [2].

1. First

   More on the first.
2. Second
   - nested

```python
def total():

    return 12 * 4200
```

| Item | Cost |
| --- | --- |
| Desk | 300 |

> A quotation.

The end.
"""


@pytest.fixture
def drawn(monkeypatch):
    """Stream chunks of Markdown to a terminal, and return all that was sent to it."""

    def draw(chunks):
        monkeypatch.setattr("sys.stdout", screen := Screen())
        stream = MarkdownStream(Output("stdout"))
        for chunk in chunks:
            stream.add(chunk)
        stream.close()
        return screen.getvalue()

    return draw


def visible(sent, rows=400):
    screen = pyte.Screen(int(os.environ["COLUMNS"]), rows)
    pyte.Stream(screen).feed(sent.replace("\n", "\r\n"))
    return "\n".join(line.rstrip() for line in screen.display).rstrip()


@settings(derandomize=True)
@given(st.lists(st.text(st.characters(max_codepoint=0x2070) | st.characters(categories=["Cs"]))))
def test_safe_text_has_no_controls_wherever_it_is_cut(chunks):
    text = safe("".join(chunks))
    assert text == "".join(map(safe, chunks))
    assert all(unicodedata.category(c) not in ("Cc", "Cs") or c in "\n\t" for c in text)
    assert not {"RLO", "LRO", "RLE", "LRE", "RLI", "LRI"} & set(
        map(unicodedata.bidirectional, text)
    )


def test_ordinary_text_in_any_script_is_untouched():
    text = "Größe 中文 می\u200cخواهم 👩\u200d💻\tend\n"
    assert safe(text) == text


@pytest.mark.parametrize("size", [1, 7, 50])
def test_streamed_markdown_ends_up_as_if_it_came_whole(drawn, size):
    shown = visible(drawn(ANSWER[i : i + size] for i in range(0, len(ANSWER), size)))
    assert shown == visible(drawn([ANSWER]))
    assert "The rent is 4,200 euros [1]" in shown
    assert shown.count("return 12 * 4200") == 1
    assert "\n\n\n" not in shown


def test_no_line_is_on_screen_twice_while_an_answer_grows(monkeypatch):
    monkeypatch.setattr(markdown, "_REDRAW_SECONDS", 0)
    monkeypatch.setattr("sys.stdout", screen := Screen())
    stream = MarkdownStream(Output("stdout"))
    for number in range(5):
        stream.add(f"word{number}")
        while f"word{number}" not in screen.getvalue():
            time.sleep(0.001)
        stream.add("\n\n")
        assert visible(screen.getvalue()).split() == [f"word{n}" for n in range(number + 1)]
    stream.close()
    assert visible(screen.getvalue()) == "\n\n".join(f"word{n}" for n in range(5))


@pytest.mark.parametrize(
    "hostile",
    [
        "a \x1b]0;title\x07 b",
        "a \x9b2J b \u202e",
        "a &#27;]0;title&#7; &#x202e; &#13; b",
        "<https://example.org/%1b]0;title%07%E2%80%AE>",
        "```\n\x1b]0;title\x07\n```",
    ],
)
def test_an_answer_cannot_command_the_terminal(drawn, hostile):
    assert not re.search("\x1b]|[\x07\x9b\u202e]", drawn(hostile))


def test_nothing_in_an_answer_is_hidden_or_taken_for_markup(drawn):
    text = "[bank](https://evil.example) ![](https://img.example/x) <name> [red]x[/red] :smile: [1]"
    sent = drawn([text, "\n\n[1]: https://other.example"])
    shown = " ".join(visible(sent).split())
    for part in (
        "bank (https://evil.example)",
        "img.example",
        "<name>",
        "[red]x[/red] :smile: [1]",
    ):
        assert part in shown
    assert "[1]: https://other.example" in shown
    assert "\x1b]8" not in sent


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("", "word{}\n\n"),
        ("", "word{}\n"),
        ("", "- word{}\n"),
        ("", "- word{}\n  - inner\n"),
        ("```\n", "*word{}*\n"),
        ("| a | b |\n| - | - |\n", "| word{} | x |\n"),
    ],
)
def test_a_long_answer_is_whole_and_never_parsed_all_at_once(drawn, monkeypatch, head, line):
    longest = []
    parse = markdown.parse_markdown
    monkeypatch.setattr(
        markdown, "parse_markdown", lambda text: longest.append(text.count("\n")) or parse(text)
    )
    shown = visible(drawn([head, *map(line.format, range(130))]))
    assert re.findall(r"word(\d+)", shown) == [str(n) for n in range(130)]
    assert max(longest) < 70
    assert shown.count("*") == 130 * line.count("*")
    assert "|" not in shown


def test_a_narrow_terminal_loses_no_words(drawn, monkeypatch):
    monkeypatch.setenv("COLUMNS", "24")
    shown = visible(
        drawn(["| Name | Reference |\n| - | - |\n| Desk | ABCDEFGHIJKLMNOPQRSTUVWXYZ |"])
    )
    assert "…" not in shown
    assert "XYZ" in "".join(shown.split())


def test_no_color_is_respected(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr("sys.stdout", screen := Screen())
    out.line(Styled("warning", "yellow"))
    assert screen.getvalue() == "warning\n"


def test_a_source_is_a_hyperlink_that_its_name_cannot_break_out_of(monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdout", screen := Screen())
    out.line(file_link(str(tmp_path / "a\x1b\\b\x07\nc.pdf"), 3))
    assert "a%1B%5Cb%07%0Ac.pdf#page=3\x1b\\" in screen.getvalue()
    assert "\x07" not in screen.getvalue()


def test_labels_and_tables_fit_a_narrow_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setattr("sys.stdout", screen := Screen())
    out.line("These words need a second line.", label=Styled("[1] "))
    out.line("These go below.", label=Styled("A label that is long "))
    print_table([("lease", "2027", "When does the lease of the office end?")], crop=True)
    assert visible(screen.getvalue()).splitlines() == [
        "[1] These words need a second",
        "    line.",
        "A label that is long",
        "  These go below.",
        "lease  2027",
        "    When does the lease of...",
    ]


def test_tables_line_up_with_wide_characters(capsys):
    print_table([("合同", "1"), ("lease\nx", "2")])
    assert capsys.readouterr().out == "合同     1\nlease x  2\n"
