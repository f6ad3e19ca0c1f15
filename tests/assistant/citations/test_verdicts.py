import pytest

from assistant.citations import check
from assistant.citations.wording import NO_MODEL, NOT_ENGLISH
from ingest import Passage
from ingest.encoders import load_entailment_model
from tests.assistant.citations.test_figure_check import SOURCES as FIGURES

SOURCES = FIGURES | {
    6: Passage(
        "/docs/lease.md",
        "Dogs are not allowed in the building. The landlord pays for structural repairs. "
        "Some tenants have reported damp in the cellar.",
    ),
    7: Passage(
        "/docs/vertrag.txt", "Hunde sind in der Wohnung nicht erlaubt, und die Miete ist hoch."
    ),
}


def verdicts(answer):
    found = check(answer, SOURCES, model=load_entailment_model()).verdicts
    return [(verdict.state, verdict.reason) for verdict in found]


@pytest.mark.parametrize(
    ("template", "right", "wrong"),
    [
        ("You {} keep a dog in the building [6].", "cannot", "can"),
        ("Structural repairs are paid for by the {} [6].", "landlord", "tenant"),
        ("{} tenants have reported a damp cellar [6].", "A few", "No"),
        ("Dogs are {} in the building.", "banned", "welcome"),
    ],
)
def test_meaning_is_checked(template, right, wrong):
    assert verdicts(template.format(right)) == [("supported", "")]
    [(state, reason)] = verdicts(template.format(wrong))
    assert (state, reason[:18]) == ("unsupported", "[6] says otherwise")


def test_an_addition_without_a_mark_is_flagged():
    answer = "Dogs are not allowed [6]. A concierge accepts parcels and waters plants on holidays."
    [fault] = check(answer, {6: SOURCES[6]}, model=load_entailment_model()).unsupported
    assert (fault.sentence[:11], fault.reason) == (
        "A concierge",
        "this was not found in the sources",
    )


@pytest.mark.parametrize(
    ("template", "right", "wrong", "working"),
    [
        ("Revenue grew {} in 2024 [1].", "11.8%", "11.6%", "(4,820 − 4,310) ÷ 4,310"),
        ("The 2024 operating margin was {} [1].", "12.7%", "12.9%", "612 ÷ 4,820"),
        ("R&D was {} of revenue in 2023 [1].", "7.2%", "7.4%", "310 ÷ 4,310"),
        ("Revenue was up {} in 2024 [1].", "$510 million", "$520 million", "4,820 − 4,310"),
        ("Both plans together cost {} [3].", "$57", "$58", "$12 + $45"),
        ("Cover comes to {} a year [2].", "£336", "£346", "£28 × 12"),
        (
            "Revenue grew at a CAGR of {} since 2022 [1].",
            "8.4%",
            "8.8%",
            "(4,820 ÷ 4,100)^(1/2) − 1",
        ),
        (
            "Days: 365 × (290 + 310) / 2 / 4,820 = {} [1].",
            "22.7",
            "23.7",
            "365 × (290 + 310) / 2 / 4,820",
        ),
    ],
)
def test_arithmetic_shows_its_working_and_a_near_miss_fails(template, right, wrong, working):
    assert verdicts(template.format(right)) == [("supported", f"{right} = {working}")]
    assert verdicts(template.format(wrong))[0][0] == "unsupported"


@pytest.mark.parametrize(
    "remark",
    [
        "Hello! How can I help you today?",
        "## Summary\n\nHere is what I found:",
        "The documents do not mention parking. Would you like me to search again?",
        "I couldn't find anything about parking in your documents.",
        "```\nlimit = 9000\n```",
    ],
)
def test_a_remark_claims_nothing(remark):
    assert verdicts(remark) == []


def test_what_cannot_be_checked_says_why():
    own = (
        "From general knowledge: a lease lasts 99 years. Most are shorter.\n\nThe fee is 99 euros."
    )
    assert [state for state, _ in verdicts(own)] == ["unchecked", "unchecked", "unsupported"]
    assert verdicts("Dogs are allowed in the flat [7].") == [("unchecked", NOT_ENGLISH)]
    assert verdicts("Inventories were $92.5 million [4].") == [
        ("unchecked", "the table in [4] does not state its scale")
    ]
    assert verdicts("1, " * 1500) == [("unchecked", "it is too long to check")]
    [offline] = check("Dogs are allowed in the building [6].", SOURCES).verdicts
    assert (offline.state, offline.reason) == ("unchecked", NO_MODEL)


def test_inline_code_is_no_quotation():
    assert not check('Dogs are not allowed: `pets = "none"` [6].', SOURCES).unsupported


def test_a_figure_from_the_question_or_a_tool_does_not_vouch_for_the_claim():
    def state(answer, **context):
        return check(answer, SOURCES, model=load_entailment_model(), **context).verdicts[0].state

    assert state("Team costs $50 for 15 users [3].", question="Is Team $50?") != "supported"
    assert state("$50 [3].", question="Is Team $50?") != "supported"
    said = ["Parcels over 37 kg are not accepted."]
    assert state("Parcels over 37 kg are accepted.", tool_outputs=said) == "unsupported"
