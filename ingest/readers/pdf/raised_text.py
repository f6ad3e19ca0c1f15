"""Find exponents, footnote marks and subscripts by their baselines."""

from ingest.readers.layout.typography import lowered, raised
from ingest.readers.pdf.text_layer import TextLayer

LONGEST_RUN = 16


def mark_raised_text(layer: TextLayer, before: int, after: int, is_close: bool) -> None:
    """Look at two neighbours on a line that are not level. The smaller may be raised or lowered."""
    shift = layer.baseline(after) - layer.baseline(before)
    if abs(shift) < 0.4:
        return
    sizes = layer.size(before), layer.size(after)
    larger, smaller = max(sizes), min(sizes)
    is_smaller = 0.35 * larger < smaller < 0.9 * larger
    is_lifted = is_close and smaller >= 0.9 * larger and abs(shift) > 0.22 * larger
    if not (is_lifted or (is_smaller and abs(shift) > 0.06 * larger)):
        return
    if is_close:  # PDFium takes the step for the end of a word or of a line.
        gap = range(before + 1, after)
        layer.edits.update((n, "") for n in gap if layer.text[n].isspace())
    leads = sizes[0] < sizes[1] if is_smaller else shift > 0
    start, step = (before, -1) if leads else (after, 1)
    run = _level_run(layer, start, step)
    if not run or any(layer.edits.get(index) for index in run):
        return
    text = layer.text[run[0] : run[-1] + 1]
    written = (raised if (shift > 0) == leads else lowered)(text)
    if written == text and text[0].isalnum() and not leads:
        return
    layer.edits.update(dict.fromkeys(run, ""))
    layer.edits[run[0]] = written
    if leads and is_close and layer.text[after].isalpha() and _opens_line(layer, run[0]):
        layer.edits[run[0]] += " "  # A footnote's first word must stay a word of its own.


def _opens_line(layer: TextLayer, index: int) -> bool:
    return index == 0 or (layer.text[index - 1] == "\n" and index - 1 not in layer.edits)


def _level_run(layer: TextLayer, start: int, step: int) -> range:
    """The characters from `start` that share its baseline; none if they are too many for a mark."""
    text, level = layer.text, layer.baseline(start)
    end = index = start
    while 0 <= (index := index + step) < len(text) and text[index] != "\n":
        if not text[index].isspace():
            if abs(layer.baseline(index) - level) > 0.3:
                break
            end = index
        if abs(end - start) >= LONGEST_RUN:
            return range(0)
    return range(min(start, end), max(start, end) + 1)
