"""`ibid compare`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.options import AsJson, CollectionName
from assistant.cli.startup import load_settings, open_collection
from assistant.cli.terminal.labels import place_label, short_path
from assistant.cli.terminal.output import Part, Styled, note, one_line, out
from assistant.cli.terminal.progress import Activity
from ingest import IbidError
from ingest.system.paths import resolved

if TYPE_CHECKING:
    from assistant.jobs.compare.changes import Change, Comparison

LONGEST_UNCHANGED = 400
_STYLES = {"same": "", "removed": "red", "added": "green"}


def compare(
    old: Annotated[
        Path, typer.Argument(metavar="OLD", help="A path, or the name of an ingested file.")
    ],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The later version, in any format.")],
    collection_name: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed between two documents.

    Removed words are shown as [-words-] and added ones as {+words+}. Layout and renumbering are
    not changes. It needs no model and no ingest, and it stores nothing.

    \b
    Examples:
      ibid compare draft.docx signed.pdf
      ibid compare prices-2026.xlsx prices-2027.csv --json
    """
    from ingest import read_unstored

    paths = [_find(name, collection_name) for name in (old, new)]
    with Activity() as activity:
        files = read_unstored(paths, on_progress=activity.on_progress)
        activity.show("Comparing")

        from assistant.jobs.compare.comparing import compare_files

        comparison = compare_files(*files)
    if as_json:
        out.json(comparison.to_dict())
        return
    for change in comparison.changes:
        _print_change(change, comparison)
    out.line(Styled(comparison.summary, "bold"))
    for text in comparison.notes:
        note(one_line(text))


def _find(name: Path, collection_name: str | None) -> str:
    if os.path.exists(path := resolved(name)):
        return path
    with open_collection(load_settings(collection=collection_name)) as collection:
        found = collection.find(str(name))
    if len(found) == 1:
        return found[0]
    if not found:
        raise IbidError(f"There is no file {name}, on disk or in the collection.")
    listed = "".join(f"\n  {short_path(source)}" for source in found[:20])
    raise IbidError(f"{name} means {len(found)} files. Name one:{listed}")


def _print_change(change: "Change", comparison: "Comparison") -> None:
    before = place_label(comparison.old_source, change.old_place, change.old_place.page)
    after = place_label(comparison.new_source, change.new_place, change.new_place.page)
    out.line(*before, " -> ", *after, label=Styled(f"{change.kind.title():<9}", "bold"))
    header = (change.new_header or change.old_header).splitlines()
    if names := next((line for line in header if "|" in line), None):
        out.line(Styled(names, "dim"), indent=4)
    if change.pieces:
        out.line(*_marked(change), indent=4)
    if change.remark:
        out.line(Styled(change.remark, "yellow"), indent=4)
    out.line()


def _marked(change: "Change") -> Iterator[Part]:
    from assistant.jobs.compare.changes import BRACKETS

    for mark, text in change.pieces:
        if mark == "same" and len(text) > LONGEST_UNCHANGED:
            half = LONGEST_UNCHANGED // 2
            text = f"{text[:half].rsplit(' ', 1)[0]} [...] {text[-half:].split(' ', 1)[-1]}"
        yield Styled(text.join(BRACKETS[mark]), _STYLES[mark])
