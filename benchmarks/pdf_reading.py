"""Read a folder of PDFs in one process: the processor time, and each page's text for scoring.

    python benchmarks/pdf_reading.py FOLDER [--pages PAGES.jsonl]

PDFium's own share is the time to open each page and get its characters, which no reader can avoid.
"""

import argparse
import json
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium

from ingest import readers
from ingest.document import Section


def sections_of(path: Path) -> list[Section]:
    first = readers.read(path)
    rest = (readers.read(path, part) for part in range(1, first.parts))
    return [section for document in (first, *rest) for section in document.sections]


def load_characters(path: Path) -> int:
    with closing(pdfium.PdfDocument(path)) as pdf:
        for page in pdf:
            with closing(page), closing(page.get_textpage()) as characters:
                characters.get_text_range()
        return len(pdf)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=Path, help="where to write a JSON line for each page")
    options = parser.parse_args()
    texts: dict[tuple[str, int | None], str] = defaultdict(str)
    pages, ours, pdfiums = 0, 0.0, 0.0
    for path in sorted(options.folder.glob("*.pdf")):
        started = time.process_time()
        pages += load_characters(path)
        loaded = time.process_time()
        sections = sections_of(path)
        pdfiums, ours = pdfiums + loaded - started, ours + time.process_time() - loaded
        for section in sections:
            texts[path.name, section.place.page] += section.text + "\n"
    print(f"{pages:,} pages in {ours:.1f} s of CPU: {pages / ours:.0f} a second.")
    print(f"PDFium's own share is {pdfiums:.1f} s.")
    if options.pages:
        lines = (
            {"source": name, "page": page, "text": text} for (name, page), text in texts.items()
        )
        options.pages.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main()
