import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.citations import check, find_marks
from ingest.document import Passage, Place
from ingest.encoders import load_entailment_model

SOURCES = {
    1: Passage(
        "/docs/Harbour_2024.pdf",
        "The harbour handled 1,284,500 tonnes of cargo in 2023, up 41.7% on the year before. "
        "Its new pier is 12 miles from the town and cost $2.46 billion.\n"
        'The director, Ines Falk, called it "the best invest-\nment that we have ever made". '
        "Seven cranes were replaced between 2019–21, and 36 pilots work there.",
        Place(page=7),
    ),
    2: Passage(
        "/docs/accounts.pdf",
        "Cash flows (in millions)\n2018 2017\nDepreciation 1,488 1,544\n"
        "Purchases of equipment (1,577) (1,373)\nMargin 0.235 0.221\nStaff 120 450",
    ),
    3: Passage(
        "/docs/leave.md",
        "Employees receive 28 days of paid leave a year. Unused days expire on 31 March 2025. "
        "Requests must be approved by a line manager. The office closes at 17:30.",
    ),
    4: Passage(
        "/docs/umsatz.txt",
        "Der Umsatz stieg auf 1.250,50 Euro und die Zahl der Kunden auf 3,4 Mio.",
    ),
    5: Passage("/docs/港口.txt", "港口去年处理了350万吨货物。新码头由三家公司共同建造。"),
}


def reasons(answer, **context):
    return [
        found.reason
        for found in check(answer, SOURCES, model=load_entailment_model(), **context).unsupported
    ]


@pytest.mark.parametrize(
    "answer",
    [
        "The harbour handled 1284500 tonnes of cargo [1].",
        "Cargo came to about 1.3 million tonnes [1].",
        "Cargo came to roughly 1,300,000 tonnes [1].",
        "More than 1.2 million tonnes of cargo were handled [1].",
        "Cargo was up **42 per cent** [1].",
        "The pier cost $2,460 million [1], or $2.5bn [1].",
        "The new pier lies 19 km from the town [1].",
        "7 cranes were replaced from 2019 to 2021 [1].",
        "Thirty-six pilots work at the harbour [1].",
        "The 2024 report, on page 7, names Ines Falk as director [1].",
        "Falk called it “the best investment … ever made” [1].",
        'Falk called it "[t]he best investment that we have ever made." [1]',
        "Equipment purchases were $1.58 billion in 2018, with a margin of 23.5% [2].",
        "Staff numbered 120, down from 450 [2].",
        "There are two rules: unused days expire, and a manager approves requests [3].",
        "You can take 28 days off with pay annually, if your manager agrees [3].",
        "Unused leave expires on 2025-03-31 [3].",
        "The office closes at 5:30 pm [3].",
        "The documents do not mention parental benefits or pension schemes [3].",
        "3. Employees get 28 days of leave.\n[3]",
        "Revenue rose to €1,250.50, with 3.4 million customers [4].",
        "Die Mitarbeiter haben in jedem Jahr 28 Tage bezahlten Urlaub [3].",
        "港口处理了3,500,000吨货物[5]。新码头由3家公司建造[5]。",
        "There are 36 pilots and 28 days of leave [1, 3].",
        "Purchases of equipment rose by 204, from 1,373 to 1,577 [2].",
        "Purchases of equipment went from 1,373 to 1,577 (+14.9%) [2].",
        "The main lines are [2]:\n\n| # | Item | 2018 |\n| - | - | - |\n| 1 | Staff | 120 |",
        "Step 2: Have the request approved by a line manager [3].",
        'The report does not mention "dredging" [1].',
        "There are 36 pilots [Source 1]. Leave is 28 days [3, p. 4].",
        "Urlaub genehmigt, Anspruch maximal 28 Tage [3].",
        "Use `rows[9]` or:\n\n```\nrows[8] = 77\n```\n\nThere are 36 pilots [1].",
    ],
)
def test_a_faithful_sentence_passes(answer):
    assert reasons(answer) == []


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("There are 36 pilots [9].", "there is no source [9]"),
        ("The pilots use version 3.12.9 [1].", "3.12.9 is not in [1]"),
        ("Nobody counted 99 gulls. There are 36 pilots [1].", "99 is not in the sources"),
        ('Leave does not cover "time spent fishing" [3].', "the quotation is not in [3]"),
        ("There are 37 pilots [1].", "37 is not in [1]"),
        ("There are 40 pilots [1].", "40 is not in [1]"),
        ("There are about 50 pilots [1].", "50 is not in [1]"),
        ("There are more than 40 pilots [1].", "40 is not in [1]"),
        ("Eight cranes were replaced [1].", "Eight is not in [1]"),
        ("The pier cost $2.46 million [1].", "[1] has $2.46 billion, not $2.46 million"),
        ("The pier cost $2.4 billion [1].", "$2.4 billion is not in [1]"),
        ("Cargo rose 4.17% [1].", "4.17% is not in [1]"),
        ("The cargo was handled in about 2020 [1].", "2020 is not in [1]"),
        ("Purchases of equipment were $1,577 billion [2].", "[2] has (1,577), not $1,577 billion"),
        ("港口处理了530万吨货物[5]。", "530万 is not in [5]"),
        ('Falk called it "the worst investment" [1].', "the quotation is not in [1]"),
        ("Falk said 'we have made the best investment' [1].", "the quotation is not in [1]"),
        ('Falk said "Build it. The best investment." [1]', "the quotation is not in [1]"),
        ("> We never regretted the investment. [1]", "the quotation is not in [1]"),
        ("Purchases rose by 214, from 1,373 to 1,577 [2].", "214 is not in [2]"),
        ("The new pier is 12 km from the town [1].", "[1] has 12 miles, not 12 km"),
        ("Depreciation was 1,577 in 2018 [2].", "[2] has 1,488 for Depreciation, 2018, not 1,577"),
        ("Employees receive 31 days of leave [3].", "[3] has 28 here, not 31"),
        ("The harbour has [1]:\n\n- 7 new cranes\n- 63 pilots", "63 is not in [1]"),
        ("| Pilots | 63 |\n| Cranes | 7 |\n\nSource: [1]", "63 is not in [1]"),
        ("There are 37 pilots [Source 1].", "37 is not in [1]"),
        (
            "Pilots work at the harbour, and a line manager approves requests [1][2].",
            "this was not found in [1][2]",
        ),
        ("A line manager must approve requests [1].", "[3] says this, rather than [1]"),
        ("Penguins migrate across Antarctica in winter [3].", "this was not found in [3]"),
    ],
)
def test_a_fault_is_named(answer, reason):
    assert reasons(answer) == [reason]


def test_figures_may_come_from_a_tool_or_the_question():
    answer = "That is a jump of 14.9% over the prior period [2]."
    assert reasons(answer) == ["14.9% is not in [2]"]
    assert reasons(answer, tool_outputs=["14.857975236707939"]) == []
    assert reasons("Your 30 days exceed the 28 days of leave [3].", question="Can I take 30?") == []


def test_a_tool_does_not_excuse_a_wrong_source():
    answer = "Employees receive 28 days of paid leave [1]."
    assert reasons(answer, tool_outputs=["28"]) == ["[3] says this, rather than [1]"]


def test_only_the_faulty_sentence_is_listed_with_its_marks():
    answer = "There are 36 pilots. [1] Leave is 29 days. [3][1] The office closes at 17:30 [3]."
    [fault] = check(answer, SOURCES).unsupported
    assert fault.sentence == "Leave is 29 days. [3][1]"


def test_each_source_comes_with_its_best_sentence():
    answer = "Leave that is unused expires in March [3]. Equipment cost $1.6 billion [2][9]."
    assert [(c.number, c.quote) for c in check(answer, SOURCES).citations] == [
        (3, "Unused days expire on 31 March 2025."),
        (2, "Purchases of equipment (1,577) (1,373)"),
    ]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("a [1][2] b [3, 4] c [5-7] d【8】", [(1,), (2,), (3, 4), (5, 6, 7), (8,)]),
        (r"\[1] `a[2]` [0, 1] [x] [1990-2020]", []),
        ("~~~\n[1]\n~~~\n[2]\n```py\n[3]", [(2,)]),
    ],
)
def test_marks(text, numbers):
    assert [mark.numbers for mark in find_marks(text)] == numbers


PIECES = [
    "[1]",
    "[9]",
    " ",
    "\n",
    ".",
    ",",
    "1",
    "000",
    "٣",
    "²",
    '"',
    "`",
    "> ",
    "pilots",
    "万",
    "%",
    *"$-(/=|⁶",
    ")",
    "10",
    "3.12.9",
    " million",
    " rose by ",
    " °C",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_answer_can_be_checked(answer):
    checked = check(answer, SOURCES)
    cited = {number for mark in find_marks(answer) for number in mark.numbers}
    assert {citation.number for citation in checked.citations} == cited - {9}
    assert (9 in cited) == any("no source" in fault.reason for fault in checked.unsupported)
    assert all(verdict.sentence in answer for verdict in checked.verdicts)
