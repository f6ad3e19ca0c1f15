"""Folding the turns that no longer fit into a running summary."""

from dataclasses import dataclass

from assistant.conversation.conversation import Conversation
from assistant.messages import Message, Summary, Turn
from assistant.providers import Request
from assistant.turn import prompts
from assistant.turn.budget import SUMMARY_SHARE, Budget
from assistant.turn.trimming import fit_history, shrink_to
from assistant.util.tokens import Count

LONGEST_SUMMARY_WORDS = 500
SHORTEST_SUMMARY_WORDS = 20
TOKENS_PER_WORD = 2
LEAST_TOKENS_PER_TURN = 60


@dataclass(frozen=True, slots=True)
class SummaryRequest:
    request: Request
    turns: int
    """How many turns the new summary will cover."""


def plan_summary(
    conversation: Conversation, summary: Summary, history_room: int, budget: Budget, count: Count
) -> SummaryRequest | None:
    """Fold enough to leave room for several more turns, so that few turns wait for a summary."""
    words = min(int(history_room * SUMMARY_SHARE) // TOKENS_PER_WORD, LONGEST_SUMMARY_WORDS)
    total = len(conversation)
    recent = conversation.newest_first(summary.turns, total)
    stop = total - max(fit_history(recent, history_room // 3, count, steps=True).turns, 1)
    if stop <= summary.turns or words < SHORTEST_SUMMARY_WORDS:
        return None

    system = prompts.SUMMARISE.format(words=words)
    room = (budget.prompt - count(system)) * 9 // 10  # The rest is for the fence and its escapes.
    earlier = shrink_to([Message("user", f"Summary so far: {summary.text}")], room // 3, count)
    room -= room // 3
    start = max(summary.turns, stop - room // LEAST_TOKENS_PER_TURN)
    turns = [_as_text(turn) for turn in conversation.newest_first(start, stop)][::-1]
    if not (turns := shrink_to(turns, room, count)):
        return None
    text = "\n\n".join(message.content for message in (earlier if summary.text else []) + turns)
    message = Message("user", prompts.fence("transcript", text))
    return SummaryRequest(Request(system=system, messages=[message], max_tokens=budget.reply), stop)


def _as_text(turn: Turn) -> Message:
    return Message("user", f"User: {turn.question}\nAssistant: {turn.answer}")
