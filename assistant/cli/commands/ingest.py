"""Commands that fill, show and empty collections."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from assistant.cli.options import AsJson, CollectionName
from assistant.cli.startup import download_models, load_settings, open_collection
from assistant.cli.terminal.labels import count, short_path
from assistant.cli.terminal.output import Styled, note, one_line, out
from assistant.cli.terminal.progress import Activity
from assistant.cli.terminal.summaries import (
    print_report,
    print_status,
    warn_of_missing,
    warn_of_problems,
)
from ingest import Collection, IbidError, IngestReport
from ingest.system.network import is_loopback


def ingest(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...", help="Files and folders. By default, every path ingested before."
        ),
    ] = None,
    include: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GLOB", help="Read only what matches, or undo the same --exclude. Repeatable."
        ),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Leave out what matches, from now on. Repeatable."),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Follow changes until Ctrl-C.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if a file could not be read.")
    ] = False,
    embedder: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="Embed with a hub name, a folder, openai/ID, ollama/ID or compatible/ID.",
        ),
    ] = None,
    cluster: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Send the documents to this Dask scheduler's workers, to read and embed.",
        ),
    ] = None,
    collection_name: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Add files and folders, or bring them up to date.

    Only what changed is read again. Text can be searched as soon as it is read, while vectors
    and scanned pages follow. After Ctrl-C, the next run goes on from where this one stopped.

    \b
    Examples:
      ibid ingest ~/contracts notes.md
      ibid ingest ~/work --exclude 'drafts/' --collection work
      ibid ingest --watch
      ibid ingest /archive --cluster tls://scheduler.example:8786
    """
    settings = load_settings(collection=collection_name, embedder=embedder)
    with open_collection(settings) as collection, Activity() as activity:

        def show(report: IngestReport) -> None:
            activity.stop()
            if as_json:
                out.json(asdict(report))
            else:
                print_report(report)
                warn_of_problems(report)
                warn_of_missing(report.missing)
            for worker in report.refused_workers:
                note(one_line(f"The worker {worker.source} was refused: it {worker.reason}."))

        if cluster and not (cluster.startswith("tls://") or is_loopback(cluster)):
            note("Documents go to the cluster unencrypted. With a tls:// address they would not.")
        if paths:
            download_models(collection, paths)
        wanted: dict[str, Any] = {"include": include or (), "exclude": exclude or ()}
        wanted |= {"paths": paths or (), "cluster": cluster, "on_progress": activity.on_progress}
        if watch:
            note("Watching for changes. Ctrl-C stops.")
            with suppress(KeyboardInterrupt):
                for report in collection.watch(**wanted):
                    show(report)
            return
        is_first = collection.is_empty()
        try:
            report = collection.ingest(**wanted)
        except KeyboardInterrupt:
            activity.stop()
            note("Stopped. The next `ibid ingest` goes on from here.")
            raise
        show(report)
        if is_first and report.added and out.is_terminal:
            flag = f" --collection {collection_name}" if collection_name else ""
            note(f'Now try `ibid chat{flag}`, or `ibid ask{flag} "QUESTION"`.')
    if strict and report.failed:
        raise typer.Exit(1)


def status(collection_name: CollectionName = None, as_json: AsJson = False) -> None:
    """Show what is indexed, pending or unreadable.

    \b
    Examples:
      ibid status
      ibid status --collection work --json
    """
    with open_collection(load_settings(collection=collection_name)) as collection:
        state = collection.status()
    if as_json:
        out.json(asdict(state))
    else:
        print_status(state)


def show(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A path, or the name of an ingested file.")
    ],
    page: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this page or slide.")
    ] = None,
    part: Annotated[
        str | None,
        typer.Option(
            "--part",
            "--message",
            metavar="PART",
            help="Only this message of a mailbox, by its number, or this file of an archive.",
        ),
    ] = None,
    collection_name: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Print a file's text as it was read.

    \b
    Examples:
      ibid show handbook.pdf
      ibid show handbook.pdf --page 12
      ibid show inbox.mbox --message 7
    """
    from assistant.tools.excerpts import in_part

    with open_collection(load_settings(collection=collection_name)) as collection:
        source = _find_one(collection, str(file))
        sections = [
            section
            for section in in_part(collection.sections(source), part)
            if page is None or page in (section.place.page, section.place.slide)
        ]
    if page and not sections:
        raise IbidError(f"{short_path(source)} has no text on a page {page}.")
    if as_json:
        listed = [{"place": section.place.to_dict(), "text": section.text} for section in sections]
        out.json({"source": source, "sections": listed})
        return
    for section in sections:
        if where := one_line(str(section.place)):
            out.line(Styled(f"--- {where} ---", "cyan"))
        out.write(section.text.rstrip("\n") + "\n\n")


def _find_one(collection: Collection, name: str) -> str:
    match collection.find(name) or collection.find_stored(name):
        case [source]:
            return source
        case []:
            raise IbidError(f"{name} is not in the collection. `ibid status` says what is.")
        case sources:
            listed = "".join(f"\n  {short_path(source)}" for source in sources[:20])
            raise IbidError(f"{name} matches {count(len(sources), 'file')}. Name one:{listed}")


def remove(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.")],
    collection_name: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Erase files and folders from the collection. The files themselves stay.

    Each stays out, also for --from, until you ingest that very path again.

    \b
    Examples:
      ibid remove ~/contracts/old
    """
    with open_collection(load_settings(collection=collection_name)) as collection:
        counts = {path: collection.remove(path) for path in paths}
    removed = sum(filter(None, counts.values()))
    unknown = [str(path) for path, number in counts.items() if number is None]
    if as_json:
        out.json({"removed": removed})
    else:
        out.line(f"Removed {count(removed, 'document')}.")
    for path in (path for path, number in counts.items() if number == 0):
        note(f"{path} held no document. It is kept out from now on.")
    if unknown:
        raise IbidError(
            f"Nothing in the collection is at {' or '.join(unknown)}. See `ibid status`."
        )
