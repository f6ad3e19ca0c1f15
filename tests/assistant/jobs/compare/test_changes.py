"""The kinds of change, their marks and their places."""

import random
import re
import textwrap

import pytest

from assistant.jobs.compare.comparing import compare, compare_files
from ingest import Place, Section, UnstoredFile
from tests.assistant.jobs.compare.conftest import compared
from tests.support.files import pdf, save, stacked

WORDS = (
    "rent roof tenant notice party month repair court water lamp gate ferry lease deposit the of"
)


def paragraphs(rng, count):
    def sentence():
        words = [*rng.choices(WORDS.split(), k=rng.randint(8, 16)), str(rng.randint(10, 9999))]
        rng.shuffle(words)
        return f"The {' '.join(words)} applies."

    return [" ".join(sentence() for _ in range(rng.randint(1, 3))) for _ in range(count)]


def laid_out(texts, width):
    return "\n\n".join(textwrap.fill(f"{n}. {text}", width) for n, text in enumerate(texts, 1))


def test_each_kind_with_its_marks_and_places():
    texts = paragraphs(random.Random(1), 8)
    old = ["Pay $500 by 1 June 2030. Pets are allowed.", "Smoking is banned.", *texts]
    moved = texts[0].replace("applies", "lapses", 1)
    new = ["Pay $600 by 1 June 2030. Pets are not allowed.", *texts[1:], moved, "Keys stay here."]
    changes = compared("\n\n".join(old), "\n\n".join(new)).changes
    assert [(each.kind, each.old_place.lines[0], each.new_place.lines[0]) for each in changes] == [
        ("changed", 1, 1),
        ("changed", 1, 1),
        ("removed", 3, 1),
        ("moved", 5, 17),
        ("added", 19, 19),
    ]
    assert [each.marked for each in changes] == [
        "Pay $[-500-]{+600+} by 1 June 2030.",
        "Pets are {+not+} allowed.",
        "[-Smoking is banned.-]",
        texts[0].replace("applies", "[-applies-]{+lapses+}", 1),
        "{+Keys stay here.+}",
    ]


def test_one_of_many_copies_of_boilerplate(marks):
    notice = "This page is confidential and may not be copied."
    texts = [part for text in paragraphs(random.Random(2), 9) for part in (text, notice)]
    edited = [*texts[:9], notice.replace(" not", ""), *texts[10:13], *texts[14:]]
    assert marks("\n\n".join(texts), "\n\n".join(edited)) == [
        "This page is confidential and may [-not-] be copied.",
        f"[-{notice}-]",
    ]


def test_cells(marks):
    old = "name,debit,credit\nAda,5,\nBo,7,\nCy,,9\nDi,1,2\n"
    (change,) = compared(old, old.replace("Bo,7,", "Bo,,7"), "csv").changes
    assert (change.old, change.new, change.new_place.rows) == ("Bo | 7", "Bo |  | 7", (3, 3))
    assert "another column" in change.remark
    assert change.new_header == "name | debit | credit\n"
    swapped = old.replace("Ada,5", "Ada,7").replace("Bo,7", "Bo,5")
    assert marks(old, swapped, "csv") == ["Ada | [-5-]{+7+}", "Bo | [-7-]{+5+}"]
    assert len(marks("year,n\n1,5\n2,6\n3,7\n", "year,n\n2,5\n3,6\n4,7\n", "csv")) == 3
    (moved,) = compared(old, "name,debit,credit\nDi,1,2\nAda,5,\nBo,7,\nCy,,9\n", "csv").changes
    assert (moved.kind, moved.old_place.rows, moved.new_place.rows) == ("moved", (5, 5), (2, 2))


def test_a_wide_table_is_compared_by_whole_rows():
    rows = [
        [f"column number {n}" for n in range(120)],
        *([f"{r}{n}" for n in range(120)] for r in "ab"),
    ]
    old = "\n".join(map(",".join, rows))
    (change,) = compared(old, old.replace(",b7,", f",{'long ' * 6}one,"), "csv").changes
    assert list(change.words("removed")) == ["b7"]


def test_the_value_behind_a_cell_and_the_name_of_a_sheet():
    def workbook(sheet, value):
        place = Place(sheet=sheet, rows=(2, 2))
        table = Section("item | rate\nTax | 8%\n", place, "table", "item | rate\n", f" | {value}")
        return UnstoredFile("a.xlsx", [table])

    renamed, cell = compare_files(workbook("May", 0.08), workbook("June", 0.0849)).changes
    assert renamed.marked == "Sheet [-May-]{+June+}"
    assert cell.remark == "The value behind a cell was 0.08 and is 0.0849."


def test_a_blanked_secret_is_never_called_unchanged():
    result = compared(
        "host: a\npassword: Zq81!kfjw9x\n", "host: a\npassword: Pm27?xxtr4c\n", "yaml"
    )
    assert [(each.kind, each.new_place.lines) for each in result.changes] == [("unknown", (2, 2))]
    assert "No changes" not in result.summary
    assert "Zq81" not in str(result.to_dict())


@pytest.mark.parametrize("seed", range(30))
def test_planted_figures_are_found_and_nothing_else(seed):
    rng = random.Random(seed)
    old = paragraphs(rng, 25)
    new, expected = list(old), []
    *edited, removed, moved = rng.sample(range(25), 6)
    for at in edited:
        figure = rng.choice(list(re.finditer(r"\d+", old[at])))
        expected.append(str(int(figure[0]) + 1))
        new[at] = old[at][: figure.start()] + expected[-1] + old[at][figure.end() :]
    new.remove(old[removed])
    new.remove(old[moved])
    new.insert(0 if moved > 12 else len(new), old[moved])
    changes = compared(
        laid_out(old, rng.randint(30, 90)), laid_out(new, rng.randint(30, 90))
    ).changes
    assert sorted(word for each in changes for word in each.words("added")) == sorted(expected)
    assert sorted(each.kind for each in changes) == [*["changed"] * 4, "moved", "removed"]


@pytest.mark.parametrize("seed", range(60))
def test_the_marks_account_for_every_word(seed):
    """Whatever the edits, the old words less those removed, plus those added, are the new ones."""
    rng = random.Random(seed)
    vocabulary = ["Ab", "cd", "ef", "77", "Gh.", "ij.\n\n", "kl\n", "租"][: rng.randint(2, 8)]
    old = rng.choices(vocabulary, k=rng.randint(1, 200))
    new = list(old)
    for _ in range(rng.randint(1, 8)):
        at, to = rng.randint(0, len(new)), rng.randint(0, len(new))
        cut = new[at : at + rng.randint(0, 20)]
        new[at : at + len(cut)] = rng.choices(vocabulary, k=rng.randint(1, 6))
        new[to:to] = cut * rng.randint(0, 1)
    changes = compared(" ".join(old), " ".join(new)).changes

    def words(texts):
        return re.findall(r"\w+", " ".join(texts))

    removed, added = ([w for c in changes for w in c.words(mark)] for mark in ("removed", "added"))
    assert sorted(words(old + added)) == sorted(words(new + removed))
    assert changes or words(old) == words(new)


def test_long_text_with_nothing_unique(marks):
    rows = ["0,0,0"] * 6000
    edited = [*rows[:100], "0,1,0", *rows[101:5000], "0,0,-0", *rows[5001:]]
    assert marks("\n".join(["a,b,c", *rows]), "\n".join(["a,b,c", *edited]), "csv") == [
        "0 | [-0-]{+1+} | 0",
        "0 | 0 | {+-+}0",
    ]


def test_the_short_row_moved_and_not_the_edited_run_that_it_passed():
    rows = ["1,bolt,10", "2,nut,20", "3,screw,30", "4,nail,40"]
    after = [rows[2], rows[0], "2,nut,25", rows[3]]
    result = compared(*("\n".join(["id,name,count", *each]) for each in (rows, after)), "csv")
    assert [(each.kind, each.new) for each in result.changes] == [
        ("moved", "3 | screw | 30"),
        ("changed", "2 | nut | 25"),
    ]


def test_the_summary_tells_of_a_change_within_a_move():
    fee = "The customer pays a fee of 500 each year.\n\n"
    rest = "The supplier keeps the pumps in good repair.\n\nThe laws of England govern it all.\n\n"
    result = compared(fee + rest, rest + fee.replace("500", "900"))
    assert result.summary == "Passages: 1 moved and changed."


def test_an_empty_file_is_an_empty_text():
    result = compare(save("old.txt", ""), save("new.txt", "Hello there."))
    assert [(each.kind, each.new) for each in result.changes] == [("added", "Hello there.")]


@pytest.mark.parametrize(
    ("old", "new"),
    [("Mary Ann,Lee", "Mary,Ann Lee"), ("Mary Ann,", "Mary,Ann"), ("Al,....", "Al,")],
)
def test_a_row_changes_with_what_each_cell_holds(old, new):
    result = compared(*(f"first,last\n{row}\nBob,Ray\n" for row in (old, new)), "csv")
    assert [each.new_place.rows for each in result.changes] == [(2, 2)]


@pytest.mark.parametrize(("sentences", "marked"), [(3, ["[-12-]{+19+} March 2026"]), (300, [])])
def test_the_date_in_a_header_counts_in_a_letter_but_not_where_it_runs(sentences, marked):
    body = Section(" ".join(f"We deliver crate {n} to the yard." for n in range(sentences)))
    margins = Place(headings=("Headers and footers",))
    files = (UnstoredFile("a", [body, Section(f"{day} March 2026", margins)]) for day in (12, 19))
    result = compare_files(*files)
    assert [each.marked for each in result.changes] == marked
    assert result.margins_differ == (not marked)


def test_a_pdf_keeps_the_space_after_not_in_any_case(marks):
    old, new = (pdf([stacked([f"{words} to pay."])]) for words in ("Not able", "Notable"))
    assert marks(old, new, "pdf") == ["[-Not able-]{+Notable+} to pay."]
