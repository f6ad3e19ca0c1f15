"""`ibid chat`."""

from importlib import import_module

import typer

from assistant.cli.options import AssistantOptions, with_assistant_options
from assistant.cli.startup import open_collection, open_retriever, settings_for
from assistant.cli.terminal.errors import FAILED
from assistant.cli.terminal.stdin import is_interactive


@with_assistant_options
def chat(options: AssistantOptions) -> None:
    """Talk about the documents. Each answer is saved at once.

    /help lists the commands, and @file confines a question to a file. Ctrl-C cancels an answer,
    and Ctrl-D leaves. Lines that are piped in are taken as typed.

    \b
    Examples:
      ibid chat --from ~/contracts
      ibid chat --conversation lease --model anthropic/claude-sonnet-5-6
      ibid chat --workspace ~/drafts
    """
    from assistant.cli.chat.loop import Chat
    from assistant.cli.session import Session

    settings = settings_for(options)
    if is_interactive():  # Once the models are loading, an import takes twice as long.
        import_module("assistant.cli.chat.line_editor")
    with open_collection(settings) as collection:
        retriever = None
        if not options.no_documents:
            retriever = open_retriever(collection, options.from_paths, required=False, finish=True)
        with Session(options, settings, retriever) as session:
            succeeded = Chat(session, retriever).run()
    if not succeeded:
        raise typer.Exit(FAILED)
