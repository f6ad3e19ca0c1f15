"""Figures need no entailment model, so none is given."""

import random

import pytest

from assistant.citations import check
from ingest import Passage

TEXTS = [
    "Results (in millions of dollars)\nItem | 2024 | 2023 | 2022\nRevenue | 4,820 | 4,310 | 4,100\n"
    "Research and development | 290 | 310 | 280\nOperating income | 612 | 498 | (35)\n"
    "Earnings per share | 3.15 | 2.60 | 2.10",
    "From: Ann\nDate: 12 March 2025\n\nThe repair came to $450¹, and we need payment by 28 March. "
    "Keep the sample at −20 °C. It holds 10⁶ cells. Sales decreased by 4% in the north. "
    "Cover costs £28 a month. The dose is 0.5 ml. The server is 10.0.0.254.",
    "Plan | Price | Users | Weight (kg)\nStarter | $12 | 3 | 2\nTeam | $45 | 15 | 8",
    "Inventories 92,450 80,100\nReceivables 31,200 28,900",
    "The fee rose to 25 euros on Jan. 5, 2024.",
]
SOURCES = {number: Passage("/docs/notes.txt", text) for number, text in enumerate(TEXTS, 1)}


def verdict(answer, **context):
    return check(answer, SOURCES, **context).verdicts[-1]


@pytest.mark.parametrize(
    ("template", "right", "wrong", "reason"),
    [
        ("The repair cost {} [2].", "$450", "$450,000", "$450,000 is not in [2]"),
        ("The repair cost {} [2].", "450 dollars", "450 million dollars", "[2] has $450, not 450"),
        ("The repair cost {} [2].", "USD 450", "€450", "[2] has $450, not €450"),
        ("The repair cost {} [2].", "$450", "$4501", "$4501 is not in [2]"),
        ("It holds {} cells [2].", "1 million", "106", "106 is not in [2]"),
        ("Keep the sample at {} [2].", "-20 °C", "20 °C", "[2] has -20"),
        ("Keep the sample at {} [2].", "-4 °F", "-20 °F", "[2] has -20"),
        ("The dose is {} [2].", "0.5 ml", "0.5 mg", "[2] has 0.5 ml, not 0.5 mg"),
        ("The server is {} [2].", "10.0.0.254", "10.0.254.0", "10.0.254.0 is not in [2]"),
        ("Payment is due by {} [2].", "28.03.2025", "28.04.2025", "28.04.2025 is not in [2]"),
        ("Payment is due by {} March [2].", "28", "12", "[2] has 28 here, not 12"),
        ("Northern sales {} 4% [2].", "fell", "grew", "[2] has a fall here"),
        ("Revenue was {} in 2024 [1].", "$4.82 billion", "$4.31 billion", "[1] has 4,820 for"),
        ("In 2023, operating income was {} [1].", "$498M", "$310M", "[1] has 498 for Operating"),
        ("Revenue was {} in 2024 [1].", "$4,820 million", "€4,820 million", "[1] has 4,820"),
        ("2022 saw an operating {} of $35 million [1].", "loss", "profit", "[1] has (35)"),
        ("Earnings per share were {} [1].", "$3.15", "$3.15 million", "[1] has 3.15"),
        ("R&D {} to $290 million in 2024 [1].", "fell", "rose", "[1] has a fall here"),
        ("Research and development was {} in 2024 [1].", "$290M", "$612M", "[1] has 290 for"),
        ("Inventories were {} million [4].", "92.45", "9.2.4", "9.2.4 million is not in [4]"),
        ("Team costs {} [3].", "$45", "$12", "[3] has $45 for Team, Price, not $12"),
        ("Team allows {} users [3].", "15", "45", "[3] has 15 for Team, Users, not 45"),
        ("Team weighs {} [3].", "8 kg", "8 lb", "[3] has 8"),
        ("| Plan | Price |\n|-|-|\n| Team | {} |", "$45", "$54", "$54 is not in the sources"),
        ("Revenue [1]:\n\n- 2023: {}", "$4,310M", "$4,820M", "[1] has 4,310 for Revenue, 2023"),
        ("Revenue {} 11.8% in 2024 [1].", "rose", "fell", "(4,820 − 4,310) ÷ 4,310 is a rise"),
    ],
)
def test_a_figure_must_be_in_its_place(template, right, wrong, reason):
    assert verdict(template.format(right)).state != "unsupported"
    found = verdict(template.format(wrong))
    assert (found.state, found.reason[: len(reason)]) == ("unsupported", reason)


@pytest.mark.parametrize(
    "answer",
    [
        "Revenue was $4,820 million in 2024, up from $4,310 million [1].",
        "Revenue rose 12% over 2023 to $4,820 million [1].",
        "In 2023 and 2024, revenue was $4,310M and $4,820M respectively [1].",
        "For 15 users, Team costs $45 [3].",
    ],
)
def test_naming_another_row_or_column_too_is_no_slip(answer):
    assert verdict(answer).state != "unsupported"


def test_the_question_may_name_the_column():
    answer = "It was $4,310 million [1]."
    assert verdict(answer, question="What was revenue in 2023?").state != "unsupported"
    assert verdict(answer, question="What was revenue in 2024?").state == "unsupported"


def test_the_line_under_a_source_holds_the_figure():
    answer = "It is due by 28 March 2025 [2]. The outlay of 2023 was $310 million [1]."
    assert [citation.quote for citation in check(answer, SOURCES).citations] == [
        "The repair came to $450¹, and we need payment by 28 March.",
        "Research and development | 290 | 310 | 280",
    ]


def test_every_cell_of_a_random_table_is_held_to_its_row_and_column():
    rng = random.Random(0)
    rows, years = ["Wages", "Rent paid", "Fuel", "Rent received"], [2021, 2022, 2023]
    for separator in (" | ", " ") * 5:
        values = iter(rng.sample(range(1000, 99_999, 7), 12))
        cells = {(row, year): f"{next(values):,}" for row in rows for year in years}
        lines = [["Item", *map(str, years)], *([r, *(cells[r, y] for y in years)] for r in rows)]
        sources = {1: Passage("/a.pdf", "\n".join(map(separator.join, lines)))}
        row, year = rng.choice(list(cells))
        for (its_row, its_year), value in cells.items():
            found = check(f"{row} came to **{value}** in {year} [1].", sources).unsupported
            assert bool(found) == ((its_row, its_year) != (row, year)), (row, year, value)


def test_an_abbreviation_does_not_part_a_figure_from_its_check():
    assert check("The fee rose to 999 euros on Jan. 5, 2024 [5].", SOURCES).unsupported


def test_a_round_percentage_is_not_excused_by_unrelated_figures():
    before = "In 2024 R&D was $290M and operating income $612M, against $310M and $498M [1]. "
    answers = {n: f"{before}Revenue grew {n}% in 2024 [1]." for n in range(1, 100)}
    passing = [n for n, answer in answers.items() if verdict(answer).state != "unsupported"]
    assert passing == [5, 12, 18]  # Its growth between each two of the three years.


def test_a_word_or_a_clock_does_not_vouch_for_an_amount():
    sources = {1: Passage("/a.txt", "You may bake it at 350°F until 17:30 on 2 June.")}
    assert not check("Bake it at 350°F (175°C) on 02/06 [1].", sources).unsupported
    for answer in ("It makes 5 loaves [1].", "It keeps for 30 days [1].", "It makes 6 [1]."):
        assert check(answer, sources).unsupported
