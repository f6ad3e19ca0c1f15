"""The check's three states and its correction, wherever an answer is shown."""

from tests.support.cli import ibid
from tests.support.replies import rent

RENT = "What is the monthly rent?"


def wrong(seen):
    return rent(seen).replace("4,200", "9,900")


def mixed(seen):
    return f"{rent(seen)}\n\nFrom general knowledge: rents tend to rise."


def test_a_correction_and_each_state_are_shown(ingested, chat_server):
    chat_server.queue(wrong, mixed)
    shown = ibid("ask", RENT).out
    assert shown.index("9,900") < shown.index("Corrected.") < shown.index("is 4,200 euros [")
    exports = [
        ibid("conversations", "export", "--format", kind).out for kind in ("markdown", "html")
    ]
    for text in (shown, ibid("conversations", "show").out, *exports):
        for words in ("Corrected.", "9,900 euros is not in", "Not checked:", "1 of 2 claims"):
            assert words in text


def test_json_has_the_verdicts_and_the_withdrawn_answer(ingested, chat_server):
    chat_server.queue(wrong, mixed)
    record = ibid("ask", RENT, "--json").json
    assert [verdict["state"] for verdict in record["verdicts"]] == ["supported", "unchecked"]
    assert "9,900" in record["correction"]["draft"]
    assert ("9,900" in record["answer"], record["unsupported"]) == (False, [])
