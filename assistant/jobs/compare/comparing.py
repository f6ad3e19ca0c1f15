"""A comparison: read both files, set their layout aside, align them, and describe the rest."""

from collections.abc import Iterator
from pathlib import Path

from assistant.jobs.compare.changes import Change, Comparison
from assistant.jobs.compare.differences import Differences, find_differences
from assistant.jobs.compare.layout.flat_text import FlatText
from assistant.jobs.compare.layout.page_margins import without_page_number
from assistant.jobs.compare.passages import list_changes
from assistant.jobs.compare.version import Version, keys_of
from ingest import IbidError, Place, UnstoredFile, read_unstored
from ingest.system.paths import resolved_paths, tail_of

MAX_CHARACTERS = 20_000_000
MOST_LISTED = 20
NOT_COMPARED = "The files may still differ in layout, pictures, formulas or where links lead."


def compare(old: str | Path, new: str | Path) -> Comparison:
    """What changed between two files of any formats. It needs no model, and stores nothing."""
    return compare_files(*read_unstored(resolved_paths([old, new])))


def compare_files(old_file: UnstoredFile, new_file: UnstoredFile) -> Comparison:
    files = old_file, new_file
    if old_file.digest == new_file.digest != "" or all(file.is_empty for file in files):
        return Comparison(old_file.source, new_file.source, notes=("The files are identical.",))
    for file in files:
        _check_size(file)
    name_sheets = all(any(each.place.sheet for each in file.sections) for file in files)
    before, after = (FlatText(file, name_sheets=name_sheets) for file in files)
    old, new = Version(before, after), Version(after, before)
    found = find_differences(old, new)
    changes = (*list_changes(old, new, found), *_unread(old_file, new_file))
    margins = [*_on_margins(old, new)]
    notes = (*_on_numbering(new, found), *margins, *_on_scans(*files))
    return Comparison(
        old_file.source,
        new_file.source,
        changes,
        tuple(dict.fromkeys(found.renumbering.pairs)),
        notes if changes or notes else (NOT_COMPARED,),
        margins_differ=bool(margins),
    )


def _check_size(file: UnstoredFile) -> None:
    size = sum(len(section.text) for section in file.sections)
    if not size and not file.is_empty:
        reason = next(filter(None, file.unread.values()), "no text was found in it")
        raise IbidError(f"{tail_of(file.source)} cannot be compared: {reason}.")
    if size > MAX_CHARACTERS:
        raise IbidError(
            f"{tail_of(file.source)} has more than the {MAX_CHARACTERS:,} characters that can be "
            "compared."
        )


def _unread(old: UnstoredFile, new: UnstoredFile) -> Iterator[Change]:
    for name, file in (("old", old), ("new", new)):
        for place, reason in file.unread.items():
            if reason:
                yield Change(
                    kind="unknown",
                    old="",
                    new="",
                    old_place=place if file is old else Place(),
                    new_place=place if file is new else Place(),
                    remark=f"This part of the {name} document could not be read: {reason}.",
                )


def _on_numbering(new: Version, found: Differences) -> Iterator[str]:
    if pairs := list(dict.fromkeys(found.renumbering.pairs)):
        some = ", ".join(f"{before} is now {after}" for before, after in pairs[:3])
        more = f", and {len(pairs) - 3:,} more" if len(pairs) > 3 else ""
        yield f"Renumbering is not counted as a change: {some}{more}."
    stale = list(found.renumbering.stale_references())
    for token, reference, names in stale[:MOST_LISTED]:
        where = str(new.flat.place(new.starts[token], new.ends[token]))
        yield (
            f"The new document still refers to {reference.word} {', '.join(reference.names)}"
            f"{f' ({where})' if where else ''}, which is now numbered {', '.join(names)}."
        )
    if len(stale) > MOST_LISTED:
        yield f"{len(stale) - MOST_LISTED:,} more references did not follow the renumbering."


def _on_margins(old: Version, new: Version) -> Iterator[str]:
    before, after = _running_lines(old), _running_lines(new)
    for name, own, other in (("old", before, after), ("new", after, before)):
        elsewhere = f" {' '.join(other)} "
        if only := [
            f'"{text}"' for key, text in own.items() if f" {key} " not in elsewhere and key
        ]:
            listed = ", ".join(only[:MOST_LISTED])
            yield f"Only the {name} document has this running header or footer: {listed}."


def _running_lines(version: Version) -> dict[str, str]:
    layout_spans = (
        each for some in version.layout_spans.values() for each in some if each.kind == "running"
    )
    texts = (without_page_number(version.flat.text[each.start : each.end]) for each in layout_spans)
    return {" ".join(keys_of(text.replace("#", ""))): text for text in texts}


def _on_scans(old: UnstoredFile, new: UnstoredFile) -> Iterator[str]:
    for name, file in (("old", old), ("new", new)):
        if "ocr" in file.readers:
            yield f"The {name} document was read by OCR, which can misread: check against the page."
        with_text = {section.place.page for section in file.sections}
        blank = [p for p, reason in file.unread.items() if not reason and p.page not in with_text]
        if blank:
            listed = "; ".join(map(str, blank[:MOST_LISTED]))
            yield f"Pictures are not compared, and the {name} document has no text on: {listed}."
