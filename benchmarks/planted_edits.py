"""Turn a real document into two versions with known edits, and score what `compare` finds."""

import html
import random
import re
import subprocess
import textwrap
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from ingest import read_unstored

KINDS = ("figure", "sign", "not", "word", "cell", "added", "removed", "moved", "moved, edited")
_OWN_NUMBER = re.compile(r"^(?:[#*•-]+ |\(?\w{1,3}[.)] |\d+(?:\.\d+)+\.? )+")
_FIGURE = re.compile(r"(?<=[\s$])\d[\d,]*\d(?=\s)|(?<=[一-鿿])\d+")
_VERB = re.compile(r"\b(?:shall|will|is|are|was|were|may|must|ist|wird)(?= )|(?=[是会])")
_WORD = re.compile(r"(?<= )[^\W\d]{6,}(?= )|[一-鿿]{2}")


@dataclass(frozen=True)
class Paragraph:
    key: int
    text: str = ""
    rows: tuple[tuple[str, ...], ...] = ()
    refers_to: int | None = None


@dataclass(frozen=True)
class Planted:
    kind: str
    old: str
    new: str
    """Some words of each version, around the edit."""
    word: str = ""
    """What must be marked."""


@dataclass
class Score:
    planted: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)
    false: list[dict] = field(default_factory=list)
    missed: list[Planted] = field(default_factory=list)
    pairs: int = 0


def paragraphs_of(source: Path, rng: random.Random, most: int = 80) -> list[Paragraph]:
    """Its paragraphs and tables. Every tenth paragraph gains a cross-reference."""
    found: list[Paragraph] = []
    for section in read_unstored([str(source.resolve())])[0].sections:
        rows = [tuple(line.split(" | ")) for line in section.text.split("\n") if " | " in line]
        if section.kind == "table" and len(rows) > 2 and max(map(len, rows)) <= 6:
            found.append(Paragraph(len(found), rows=tuple(rows[:25])))
        for text in section.text.split("\n\n") if section.kind == "prose" else ():
            text = _OWN_NUMBER.sub("", " ".join(text.split()))
            if len(text) > 80 and "|" not in text:
                found.append(Paragraph(len(found), text))
    start = rng.randrange(max(len(found) - most, 0) // 2 + 1)
    found = found[start : start + most]
    keys = [each.key for each in found if each.text]
    return [
        replace(each, refers_to=rng.choice(keys)) if each.text and rng.random() < 0.1 else each
        for each in found
    ]


def edited(old: list[Paragraph], rng: random.Random) -> tuple[list[Paragraph], list[Planted]]:
    """One edit of each kind, each in a paragraph of its own."""
    new, planted = list(old), []
    cited = {each.refers_to for each in old}
    free = [each for each in old if each.key not in cited]
    rng.shuffle(free)
    for kind in KINDS:
        for each in free:
            if edit := _plant(kind, each, new, rng):
                planted.append(edit)
                free.remove(each)
                break
    return new, planted


def _plant(kind: str, each: Paragraph, new: list[Paragraph], rng: random.Random) -> Planted | None:
    at, text = new.index(each), each.text
    if kind == "cell":
        cells = [(r, c) for r, row in enumerate(each.rows) for c in range(1, len(row)) if row[c]]
        if not cells:
            return None
        r, c = rng.choice(cells)
        rows, value = [list(row) for row in each.rows], str(rng.randrange(100, 999))
        rows[r][c] = value
        new[at] = replace(each, rows=tuple(map(tuple, rows)))
        return Planted(kind, "", value, value)
    if not text:
        return None
    if kind == "added":
        words = text.split() if " " in text[:40] else list(text)
        fresh = " ".join(rng.choices([w for w in words if w.isalpha()] or ["x"], k=25)).capitalize()
        new.insert(at, Paragraph(-1, fresh + "."))
        return Planted(kind, "", fresh)
    if kind == "removed":
        del new[at]
        return Planted(kind, text, "")
    edit = Planted(kind, text, text)
    if kind != "moved":
        pattern = {"figure": _FIGURE, "sign": _FIGURE, "not": _VERB}.get(kind, _WORD)
        if not (spots := list(pattern.finditer(text))):
            return None
        spot = rng.choice(spots)
        put = word = "elsewise"
        if kind == "figure":
            put = word = spot[0][:-1] + str((int(spot[0][-1]) + 1) % 10)
        elif kind == "sign":
            put, word = "-" + spot[0], "-"
        elif kind == "not":
            put, word = (spot[0] + " not", "not") if spot[0] else ("不", "不")
        each = replace(each, text=text[: spot.start()] + put + text[spot.end() :])
        new[at], edit = each, Planted(kind, text, each.text, word)
    if kind.startswith("moved"):
        if not (far := [n for n in range(len(new)) if abs(n - at) > 5]):
            return None
        new.insert(rng.choice(far), new.pop(at))
    return edit


def _numbered(paragraphs: list[Paragraph]) -> list[tuple[str, Paragraph]]:
    keys = [each.key for each in paragraphs if each.text]
    numbers = {key: number for number, key in enumerate(keys, 1)}
    return [
        (
            each.text
            and f"{numbers[each.key]}. {each.text}"
            + (f" See Section {numbers[each.refers_to]}." if each.refers_to is not None else ""),
            each,
        )
        for each in paragraphs
    ]


def write_text(path: Path, paragraphs: list[Paragraph], width: int) -> Path:
    blocks = [
        textwrap.fill(text, width) or "\n".join(" | ".join(row) for row in each.rows)
        for text, each in _numbered(paragraphs)
    ]
    path.write_text("\n\n".join(blocks) + "\n", "utf-8")
    return path


def write_page(path: Path, paragraphs: list[Paragraph]) -> Path:
    blocks = (f"<p>{html.escape(t)}</p>" if t else _table(e) for t, e in _numbered(paragraphs))
    path.write_text(f"<!doctype html><meta charset=utf-8><body>{''.join(blocks)}", "utf-8")
    return path


def _table(table: Paragraph) -> str:
    rows = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in table.rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def write_manuscript(path: Path, paragraphs: list[Paragraph], centimetres: float) -> Path:
    """Flat OpenDocument, with a page width, a running header, page numbers and hyphenation."""
    spaces = {"office": "office", "style": "style", "text": "text", "table": "table"}
    spaces["fo"] = "xsl-fo-compatible"
    declared = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for short, name in spaces.items()
    )

    def paragraph(text: str) -> str:
        return f'<text:p text:style-name="P">{html.escape(text)}</text:p>'

    def table(rows: tuple[tuple[str, ...], ...]) -> str:
        width = max(map(len, rows))
        cell = '<table:table-cell table:style-name="C">{}</table:table-cell>'
        cells = (
            "".join(cell.format(paragraph(c)) for c in (*r, *[""] * width)[:width]) for r in rows
        )
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
        columns = f'<table:table-column table:number-columns-repeated="{width}"/>'
        return f"<table:table>{columns}{body}</table:table><text:p/>"

    body = "".join(paragraph(t) if t else table(each.rows) for t, each in _numbered(paragraphs))
    path.write_text(
        f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {declared} office:version="1.3"
 office:mimetype="application/vnd.oasis.opendocument.text"><office:automatic-styles>
<style:style style:name="P" style:family="paragraph">
<style:paragraph-properties fo:margin-bottom="0.25cm"/>
<style:text-properties fo:font-size="10pt" fo:language="en" fo:country="US" fo:hyphenate="true"/>
</style:style><style:style style:name="C" style:family="table-cell">
<style:table-cell-properties fo:border="0.5pt solid #000000" fo:padding="0.1cm"/></style:style>
<style:page-layout style:name="L"><style:page-layout-properties fo:page-width="{centimetres}cm"
 fo:page-height="27cm" fo:margin="1.5cm"/><style:header-style>
<style:header-footer-properties fo:margin-bottom="0.8cm"/></style:header-style><style:footer-style>
<style:header-footer-properties fo:margin-top="0.8cm"/></style:footer-style></style:page-layout>
</office:automatic-styles><office:master-styles>
<style:master-page style:name="Standard" style:page-layout-name="L">
<style:header><text:p>Confidential copy for the parties</text:p></style:header>
<style:footer><text:p>Page <text:page-number/></text:p></style:footer></style:master-page>
</office:master-styles><office:body><office:text>{body}</office:text></office:body>
</office:document>""",
        "utf-8",
    )
    return path


def convert(files: list[Path], extension: str) -> None:
    """With LibreOffice, beside the originals."""
    if todo := [file for file in files if not file.with_suffix(f".{extension}").exists()]:
        folder = todo[0].parent
        profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", folder]
        subprocess.run([*command, *todo], check=True, capture_output=True)


def judge(changes: list[dict], planted: list[Planted], score: Score) -> None:
    """An edit is found if a change of its kind has its paragraph's words and marks its word."""
    score.pairs += 1
    for edit in planted:
        kind = edit.kind.split(",")[0]
        kind = kind if kind in ("added", "removed", "moved") else "changed"
        score.planted[edit.kind] += 1
        hits = [each for each in changes if each["kind"] == kind and _is_about(each, edit)]
        if any(edit.word in "".join(each["added"]) for each in hits):
            score.found[edit.kind] += 1
        else:
            score.missed.append(edit)
    score.false += [each for each in changes if not any(_is_about(each, e) for e in planted)]


def _is_about(change: dict, edit: Planted) -> bool:
    if edit.kind == "cell":
        return edit.word in "".join(change["added"])
    for side, text in (("old", edit.old), ("new", edit.new)):
        shown, paragraph = _letters(change[side]), _letters(text)
        if shown and paragraph and (paragraph[:30] in shown or shown[-30:] in paragraph):
            return True
        if shown and shown[:30] in paragraph:
            return True
    return False


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text)
