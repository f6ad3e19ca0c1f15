"""`ibid chat`."""

from importlib import import_module

import typer

from assistant.cli.opening import Opener
from assistant.cli.options import AssistantOptions, with_options
from assistant.cli.terminal.errors import FAILED
from assistant.cli.terminal.stdin import is_interactive


@with_options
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

    opener = Opener(options, is_chat=True)
    if is_interactive():  # Once the models are loading, an import takes twice as long.
        import_module("assistant.cli.chat.line_editor")
    with opener.session() as session:
        succeeded = Chat(session, opener).run()
    if not succeeded:
        raise typer.Exit(FAILED)
