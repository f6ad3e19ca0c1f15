"""Commands about the set-up: `doctor`, `config` and `mcp`."""

from dataclasses import asdict
from typing import Annotated

import typer

from assistant.cli.jobs import JobOptions, job_settings
from assistant.cli.options import AsJson, BaseUrl, CollectionName, Model, with_options
from assistant.cli.startup import load_settings, open_collection, open_retriever
from assistant.cli.terminal.errors import FAILED, without_keys
from assistant.cli.terminal.labels import print_table, short_path
from assistant.cli.terminal.output import Styled, note, out
from assistant.cli.terminal.progress import Activity
from assistant.cli.terminal.stdin import is_interactive
from assistant.settings.config_files import config_path
from ingest.system.paths import cache_folder, data_folder

_STATE_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}


def doctor(
    offline: Annotated[
        bool, typer.Option("--offline", help="Try no model and no MCP server.")
    ] = False,
    model: Model = None,
    base_url: BaseUrl = None,
    collection_name: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Check keys, models, the store and its indexes.

    The model is asked for one word, since only that proves a key. A damaged index is rebuilt.
    The exit status is 1 if a check fails.

    \b
    Examples:
      ibid doctor
      ibid doctor --model ollama/llama3.2
    """
    from assistant.doctor import examine

    findings = []
    with Activity() as activity:
        activity.show("Checking")
        for found in examine(
            offline=offline, model=model, base_url=base_url, collection=collection_name
        ):
            detail = without_keys(found.detail)
            findings.append(asdict(found) | {"detail": detail})
            if not as_json:
                activity.stop()
                state = Styled(f"{found.state:<9}", _STATE_STYLES[found.state])
                out.line(Styled(found.subject, "bold"), f": {detail}", label=state)
                activity.show("Checking")
    healthy = all(found["state"] != "failed" for found in findings)
    if as_json:
        out.json({"ok": healthy, "checks": findings})
    if not healthy:
        raise typer.Exit(FAILED)


def config(
    model: Model = None,
    base_url: BaseUrl = None,
    collection_name: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Show each setting and where it came from.

    Flags come first, then the environment, then .env in the working folder, then the config
    file. A key is shown only as "set".

    \b
    Examples:
      ibid config
      ibid config --json
    """
    settings = load_settings(model=model, base_url=base_url, collection=collection_name)
    places = {
        "config_file": str(config_path()),
        "data_folder": str(data_folder()),
        "cache_folder": str(cache_folder()),
    }
    servers = list(settings.mcp_servers)
    if as_json:
        listed = {info.name: asdict(info) for info in settings.describe()}
        out.json({"settings": listed, "mcp_servers": servers, **places})
        return
    rows = [
        (
            info.name,
            "-" if info.value is None else str(info.value),
            info.origin.replace(places["config_file"], "config file"),
            info.variable,
        )
        for info in settings.describe()
    ]
    rows += [("mcp_servers", name, "config file", "") for name in servers]
    print_table([("SETTING", "VALUE", "FROM", "VARIABLE"), *rows])
    out.line()
    print_table(
        [(name.replace("_", " ").capitalize(), short_path(p)) for name, p in places.items()]
    )


@with_options
def mcp(options: JobOptions) -> None:
    """Serve the documents to an MCP client, over stdio.

    The tools only read. The models stay loaded, and each call sees the collection as it is then.
    Reviews and summaries quote the documents, and send them nowhere, unless --model is given.

    \b
    Examples:
      ibid mcp --collection work
    """
    if options.model:
        settings = job_settings(options)
    else:
        settings = load_settings(collection=options.collection).choosing("quote")
    with open_collection(settings) as collection:
        scope = options.scope_in(collection)
        retriever = open_retriever(collection, scope, required=False, finish=True)
        if is_interactive():
            note("Waiting for an MCP client on stdin. Ctrl-D stops.")

        from assistant.jobs.tools import served_job_tools
        from assistant.mcp.server import serve
        from assistant.turn.toolbox import page_tools

        serve(retriever, *page_tools(retriever, settings), served_job_tools(retriever, settings))
