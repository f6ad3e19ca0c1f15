"""What an ingest did, and the state of a collection, in words."""

from collections import Counter
from collections.abc import Sequence

from assistant.cli.terminal.labels import count, file_link, short_path
from assistant.cli.terminal.output import Styled, err, note, one_line, out, warn
from ingest import IngestReport, Problem, Status

_MOST_LISTED = 20


def print_report(report: IngestReport) -> None:
    summary = (
        f"{report.added:,} added, {report.updated:,} updated, {report.removed:,} removed, "
        f"{report.unchanged:,} unchanged"
    )
    for problems, label in ((report.skipped, "skipped"), (report.failed, "failed")):
        if problems:
            summary += f", {len(problems):,} {label}"
    out.line(summary + ".")
    if report.skipped:
        note(f"Skipped: {skipped_reasons(report)}. --json names them.")


def skipped_reasons(report: IngestReport) -> str:
    reasons = Counter(one_line(problem.reason) for problem in report.skipped)
    return "; ".join(f"{reason} ({number:,})" for reason, number in reasons.most_common())


def warn_of_problems(report: IngestReport) -> None:
    if report.secrets_blanked:
        note(f"Blanked {count(report.secrets_blanked, 'secret')}: passwords, keys or tokens.")
    for label, problems in (("Not read:", report.failed), ("No text:", report.without_text)):
        for problem in problems[:_MOST_LISTED]:
            reason = f": {one_line(problem.reason)}"
            err.line(Styled(f"{label} ", "yellow"), file_link(problem.source), reason)
        if len(problems) > _MOST_LISTED:
            note(f"...and {len(problems) - _MOST_LISTED:,} more, which `ibid status` lists.")


def warn_of_missing(missing: Sequence[Problem]) -> None:
    for each in missing[:_MOST_LISTED]:
        warn(f"{short_path(each.source)} {one_line(each.reason)}.")
    if len(missing) > _MOST_LISTED:
        note(f"...and {len(missing) - _MOST_LISTED:,} more paths.")


def print_status(status: Status) -> None:
    if not (status.paths or status.one_off or status.missing or status.kept_out):
        out.line(f"The collection {status.name} is empty. Add to it with `ibid ingest PATH`.")
        return
    sizes = [count(status.documents, "document"), count(status.passages, "passage")]
    if status.pages:
        sizes.insert(1, count(status.pages, "page"))
    work = pending(status.awaiting_vectors, status.passages, status.awaiting_ocr)
    fields = {
        "Collection": [status.name],
        "Paths": [short_path(path) for path in status.paths],
        "Holds": [", ".join(sizes)],
        "Pending": [f"{what}; `ibid ingest` finishes" for what in work],
        "Missing": [f"{short_path(each.source)} {each.reason}" for each in status.missing],
        "Kept out": [_describe(rule) for rule in status.kept_out],
        "One-off": [f"{short_path(path)}, searched only with --from" for path in status.one_off],
        "Embedder": [status.embedder],
        "Stored in": [f"{short_path(status.folder)} ({status.disk_bytes / 1e6:,.1f} MB)"],
        "Not read": [_describe(problem) for problem in status.failed],
        "No text": [_describe(problem) for problem in status.without_text],
    }
    for label, values in fields.items():
        for index, value in enumerate(values):
            out.line(f"{'' if index else label:<12}{value}")


def pending(vectors: int, passages: int, scans: int) -> list[str]:
    work = {
        f"vectors for {vectors:,} of {count(passages, 'passage')}": vectors,
        f"OCR for {count(scans, 'scanned page')}": scans,
    }
    return [what for what, left in work.items() if left]


def _describe(problem: Problem) -> str:
    return f"{short_path(problem.source)}: {one_line(problem.reason)}"
