import random
from collections import Counter

import pytest

from ingest.chunking import chunk
from ingest.text.rows import format_row
from tests.support.drawn_pdfs import at, lines_on, rows_at, rule, sections_of, show

XS = [72, 200, 300, 400]
LEFT = [f"the harbour wall was mended in week {n} and" for n in range(8)]
RIGHT = [f"the keeper lit the lamp on night {n} and" for n in range(8)]


def grid(xs, ys):
    return [rule(xs[0], y, xs[-1], y) for y in ys] + [rule(x, ys[0], x, ys[-1]) for x in xs]


@pytest.mark.parametrize("is_ruled", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_cells_keep_their_columns_however_the_table_is_drawn(seed, is_ruled):
    chance = random.Random(seed)
    rows = [["Item", "Paid out", "Paid in", "Balance"]]
    for number in range(chance.randint(3, 12)):
        amounts = [f"{chance.randrange(10**6) / 100:,.2f}" for _ in range(3)]
        amounts[chance.randrange(3)] = ""
        rows.append([f"Stores {number}", *amounts])
    cells = rows_at(rows, XS)
    chance.shuffle(cells)
    rules = grid([68, 195, 295, 395, 500], [711 - 15 * n for n in range(len(rows) + 1)])
    [table] = sections_of(cells + rules * is_ruled)
    assert (table.kind, table.header) == ("table", "Item | Paid out | Paid in | Balance\n")
    assert table.text.splitlines() == list(map(format_row, rows))


def test_a_statement_keeps_its_title_its_years_and_its_subheadings():
    body = [
        ["Sales:"],
        ["Ropes", "$", "1,200", "$", "900"],
        ["Chains, less returns and"],
        ["allowances", "", "(40)", "", "35"],
        ["Costs:"],
        ["Wages", "", "310", "", "—"],
    ]
    [table] = sections_of(
        [
            at(72, 760, "Statement of income", font="bold"),
            at(72, 745, "(in thousands)"),
            at(325, 730, "Year ended May 31,"),
            rule(300, 727, 450, 727),
            *rows_at([["2023", "2022"]], [325, 425], top=715),
            *rows_at(body, [72, 300, 325, 400, 425]),
        ]
    )
    header = ["Statement of income", "(in thousands)", " | Year ended May 31,", " | 2023 | 2022"]
    assert table.header.splitlines() == header
    assert table.text.splitlines()[len(header) :] == [
        "Sales: | ",
        "Ropes | $1,200 | $900",
        "Chains, less returns and allowances | (40) | 35",
        "Costs: | ",
        "Wages | 310 | —",
    ]


def test_the_narrow_cells_of_shaded_rows_are_not_taken_for_rules():
    rows = [["Year", "2023", "2022"], *([f"Stores {n}", f"{n}10", f"{n}20"] for n in range(1, 5))]
    cells = [(68, 200), (268, 2), (270, 100), (370, 2), (372, 100)]
    shading = [
        f"q 0.8 0.9 1 rg {x} {696 - 15 * n} {width} 15 re f Q"
        for n in range(1, 5)
        for x, width in cells
    ]
    rules = [rule(68, y, 472, y) for y in (696, 666, 636)]
    [table] = sections_of(shading + rules + rows_at(rows, [72, 300, 400]))
    assert table.header == "Year | 2023 | 2022\n"
    assert table.text.splitlines() == list(map(format_row, rows))


@pytest.mark.parametrize("frame", ["S", "B"])
def test_rules_as_tall_as_the_frame_around_them_still_part_cells(frame):
    rows = [["Berth", "Use"], ["North", "boats"], ["South", "ferries"]]
    box = f"q 0.5 w 1 g 68 666 200 45 re {frame} 106 666 m 106 711 l S Q"
    floors = [rule(68, y, 268, y) for y in (696, 681)]
    [table] = sections_of([box, *floors, *rows_at(rows, [75, 108])])
    assert table.text.splitlines() == list(map(format_row, rows))


def test_underlining_far_down_a_printed_web_page_rules_no_table():
    far = -150_000
    lines = [at(72, 700 - 14 * number, line) for number, line in enumerate(LEFT)]
    strokes = [
        rule(start, far + y, end, far + y)
        for y in (698, 656, 600)
        for start, end in ((72, 120), (120, 121), (121, 260))
    ]
    underlines = f"q 1 0 0 1 0 {-far} cm {' '.join(strokes)} Q"
    assert lines_on(*lines, underlines) == LEFT


def test_a_sign_close_behind_a_figure_belongs_to_the_next_column():
    rows = [["Ropes", "$", "1,200 $", "900"], ["Chains", "", "3,400", "700"]]
    head = rows_at([["Item", "2023", "2022"]], [72, 325, 400], top=715)
    [table] = sections_of(head + rows_at(rows, [72, 300, 325, 400]))
    assert table.text.splitlines()[1:] == ["Ropes | $1,200 | $900", "Chains | 3,400 | 700"]


def test_a_footnote_mark_a_space_from_its_label_makes_no_column():
    rows = [["Item", "2023", "2022"], ["Ropes", "1,200", "900"], ["Chains", "3,400", "700"]]
    [table] = sections_of([*rows_at(rows, [72, 300, 400]), at(107, 689, "(a)", size=7)])
    assert table.text.splitlines()[1] == "Ropes⁽ᵃ⁾ | 1,200 | 900"


def test_the_lines_of_a_column_label_are_joined():
    rows = [
        ["", "Length", "Winter"],
        ["Berth", "in feet", "rate"],
        ["A", "7", "30"],
        ["B", "9", "4"],
    ]
    assert lines_on(*rows_at(rows, XS))[0] == "Berth | Length in feet | Winter rate"


def test_a_ruled_cell_may_wrap_and_a_merged_label_applies_to_all_its_rows():
    rows = [["Depot", "Part", "Count"], ["North", "Bolts", "40"], ["", "Nuts", "55"]]
    rows += [["South", "Long brass", "7"], ["", "Screws"]]
    rules = [*grid([68, 195, 295, 395], [711, 696, 666, 636]), rule(195, 681, 395, 681)]
    assert lines_on(*rows_at(rows, XS), *rules)[1:] == [
        "North | Bolts | 40",
        "North | Nuts | 55",
        "South | Long brass Screws | 7",
    ]


def test_a_header_is_carried_to_the_next_page_but_not_to_another_table():
    def rows(first):
        return [[f"Quay {n}", str(n + 6), str(n + 300)] for n in range(first, first + 4)]

    sections = sections_of(
        rows_at([["Berth", "Length", "Winter"], *rows(1)], XS, top=120),
        rows_at(rows(5), XS),
        rows_at([["Dock", "Depth", "Width"], *rows(9)], XS),
    )
    berths = "Berth | Length | Winter\n"
    assert [section.header for section in sections] == [berths, berths, "Dock | Depth | Width\n"]
    assert sections[1].text.startswith(f"{berths}Quay 5 | 11 | 305\n")


def test_money_in_and_out_keep_their_columns_on_pages_without_a_header():
    head = ["Details", "Paid out", "Paid in", "Balance"]
    both = [["Fuel", "75.00", "", "10.00"], ["Fares", "", "80.00", "90.00"]] * 2
    only_in = [["Fares", "", "5.00", "95.00"]] * 3
    pages = [head, *both], both, only_in
    sections = sections_of(*(rows_at(rows, XS, top=500) for rows in pages))
    assert [section.text.splitlines() for section in sections] == [
        list(map(format_row, [head, *rows])) for rows in (both, both, only_in)
    ]


def test_dots_that_lead_to_a_figure_part_cells():
    page = [at(72, 700 - 15 * n, f"Hut {n} {'.' * 40} {n}50") for n in (1, 2, 3)]
    assert lines_on(*page) == [f"Hut {n} | {n}50" for n in (1, 2, 3)]


@pytest.mark.parametrize("order", ["across", "right first", "shuffled"])
def test_columns_are_read_in_order_however_they_were_drawn(order):
    page = rows_at(zip(LEFT, RIGHT, strict=True), [72, 320])
    if order == "right first":
        page = page[1::2] + page[::2]
    elif order == "shuffled":
        random.Random(0).shuffle(page)
    title = "A report on the works in the harbour, made to the trustees in May"
    assert lines_on(*page, at(120, 730, title)) == [title, *LEFT, *RIGHT]


def test_a_table_beside_prose_is_kept_apart_from_it():
    rows = [["Boat", "Crew"], ["Tern", "4"], ["Gull", "12"], ["Skua", "7"]]
    page = rows_at(zip(LEFT), [72]) + rows_at(rows, [350, 450])
    assert lines_on(*page) == [*LEFT, *map(format_row, rows)]


@pytest.mark.parametrize("markers", [["•"] * 3, ["(a)", "(b)", "(c)"], ["1.", "2.", "3."]])
def test_a_list_is_no_table(markers):
    items = list(
        zip(markers, ["keep the quay clear", "pay the dues", "report spills"], strict=True)
    )
    assert lines_on(*rows_at(items, [72, 110])) == [" ".join(item) for item in items]


def test_justified_prose_is_no_table():
    lines = [
        "Each vessel shall carry lights",
        "and must show them at dusk",
        "or when fog comes down",
    ]
    page = [at(72, 700 - 13 * n, show(line, before="8 Tw")) for n, line in enumerate(lines)]
    assert lines_on(*page) == lines


@pytest.mark.parametrize("seed", range(40))
def test_no_word_is_lost_on_any_page(seed):
    chance = random.Random(seed)
    kinds = ["Word{}", "{},500", "the wall was mended in week{}", "({})", "{}."]
    spots = [(72 + 170 * x, 700 - 15 * y) for x in range(3) for y in range(14)]
    spots = chance.sample(spots, chance.randint(1, len(spots)))
    texts = [chance.choice(kinds).format(n) for n in range(len(spots))]
    rules = grid([68, 238, 408, 580], [711 - 15 * n for n in range(15)])
    page = [at(x, y, text) for (x, y), text in zip(spots, texts, strict=True)]
    found = " ".join(lines_on(*page, *chance.sample(rules, chance.randint(0, len(rules)))))
    assert not Counter(" ".join(texts).split()) - Counter(found.split())


def test_a_tall_bullet_does_not_pull_its_line_into_the_one_above():
    items = ["keep the quay clear", "pay the dues", "report spills"]
    page = [at(72, 700 - 12 * n, show("•", size=24), f" {item}") for n, item in enumerate(items)]
    assert lines_on(*page) == [f"• {item}" for item in items]


def test_clauses_with_their_numbers_in_the_margin_are_no_table():
    text = "Each party shall tell the other at once of any breach of this agreement."
    rows = [
        ["7.1", "Notice"],
        ["", text],
        ["7.2", "Remedy"],
        ["", text],
        ["7.3", "End"],
        ["", text],
    ]
    sections = sections_of(rows_at(rows, [72, 120], pitch=24))
    assert [(s.kind, s.place.clause) for s in sections] == [
        ("prose", f"§ 7.{n}") for n in (1, 2, 3)
    ]


def test_a_caption_is_the_lead_of_its_table():
    rows = [["Item", "2023"], ["Ropes", "1,200"], ["Chains", "40"]]
    [table] = sections_of([at(72, 725, "Balance sheet"), *rows_at(rows, XS)])
    assert chunk(table).lead == "Balance sheet"


def test_a_caption_under_a_table_is_no_row_of_it():
    caption = ["Table 1", "What was sold in the year, by kind of goods"]
    rows = [["Item", "2023"], ["Ropes", "1,200"], ["Chains", "40"]]
    assert lines_on(*rows_at([*rows, caption], XS)) == [*map(format_row, rows), " ".join(caption)]
