"""Keep a file's secrets when a model, which saw them blanked, writes the file again."""

from difflib import SequenceMatcher

from assistant.errors import ToolError
from ingest.text.secrets import BLANKED, blank_secrets


def with_secrets_restored(content: str, former: str) -> str:
    """`content` with the real text of each blanked line, if all of them were left as they were."""
    if BLANKED not in content or (seen := blank_secrets(former)) == former:
        return content
    real, lines = former.split("\n"), content.split("\n")
    matcher = SequenceMatcher(None, seen.split("\n"), content.split("\n"))
    for old, new, length in matcher.get_matching_blocks():
        lines[new : new + length] = real[old : old + length]
    restored = "\n".join(lines)
    # With a line gone, one account could get another's password. Out of its context, a secret
    # would be plain to the next read.
    if (
        restored.count(BLANKED) > former.count(BLANKED)
        or warning_of_loss(former, restored)
        or blank_secrets(restored) != blank_secrets(content)
    ):
        raise ToolError(
            f"Not written: {BLANKED} stands for secrets that would be lost. Keep every line that "
            "has it as it is and in its place, or tell the user what to change."
        )
    return restored


def warning_of_loss(former: str, content: str) -> str:
    """Words to add to the request for consent, if lines with secrets would go."""
    pairs = zip(former.split("\n"), blank_secrets(former).split("\n"), strict=True)
    lost = {real for real, seen in pairs if real != seen}.difference(content.split("\n"))
    return ", and lose secrets that the model was not shown" if lost else ""
