"""Jupyter notebooks, placed by cell: their prose, their code and what it printed."""

import json
from dataclasses import replace
from typing import Any

from ingest.document import Document, Place, Section
from ingest.readers import markdown
from ingest.readers.layout.outline import Trail
from ingest.readers.source import Source
from ingest.text.decoding import unify_line_ends


def read(source: Source) -> Document:
    notebook = json.loads(source.text())
    # Before version 4, cells were in worksheets, and their source was called input.
    sheets = notebook.get("worksheets") or [notebook]
    document = Document([])
    trail = Trail()
    for number, cell in enumerate((cell for sheet in sheets for cell in sheet["cells"]), 1):
        text = _joined(cell.get("source") or cell.get("input"))
        if cell.get("cell_type") == "markdown":
            parsed = markdown.parse(text, trail)
            document.title = document.title or parsed.title
            sections = parsed.sections
        else:
            printed = "\n".join(filter(None, map(_printed, cell.get("outputs") or ())))
            text += f"\n\nOutput:\n{printed}" if printed else ""
            sections = [Section(text + "\n", Place(headings=trail.headings), "code")]
        for section in sections:
            place = Place(part=f"cell {number}", headings=section.place.headings)
            document.sections.append(replace(section, place=place))
    return document


def _printed(output: dict[str, Any]) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    data = output.get("data", {})
    return _joined(output.get("text") or data.get("text/markdown") or data.get("text/plain"))


def _joined(lines: list[str] | str | None) -> str:
    return unify_line_ends("".join(lines or ())).rstrip()
