"""What is no change, and what only looks like layout."""

import pytest

from assistant.jobs.compare.comparing import compare_files
from tests.assistant.jobs.compare.conftest import as_file, compared
from tests.support.files import FILES, pdf, stacked

CLAUSES = [
    "The Tenant pays the rent on the first day of each month.",
    "The Landlord keeps the roof and the walls in good repair.",
    "Either party may end this lease by written notice.",
    "Disputes go to the courts of the place where the house stands.",
]
PETS = "No animals may be kept without leave."


def numbered(clauses, style="{}.", names=range(1, 99)):
    return "\n".join(f"{style.format(n)} {text}" for n, text in zip(names, clauses, strict=False))


@pytest.mark.parametrize(
    ("old", "new", "extensions"),
    [
        ("The rent is due\nin March. It is 5.", "The rent\nis due in March.\n\nIt is 5.", "txt"),
        ("All informa-\ntion is long-\nterm.", "All information is long-term.", "txt"),
        ('It\'s "fine" -- or not...', "It’s “fine” — or not…", "txt"),
        ("- pears\n- 5 plums\n", "• pears\n• 5 plums\n", "txt"),
        (
            "租金为每月一万元，面积为1,2\n00平方米。",
            "租金为每月\n一万元，面积为1,200平方米。",
            "txt",
        ),
        (
            "# Fees\n\nPay **all** of [it](http://a.example), `now`.\n\n* one\n* two\n\n---\n\n"
            "| Room | Price |\n| --- | ---: |\n| Loft | 5 |\n",
            "<h1>Fees</h1><p>Pay <b>all</b> of <a href=x>it</a>, <code>now</code>.<ol><li>one"
            "<li>two</ol><table><tr><th>Room<th>Price<tr><td>Loft<td>5</table>",
            "md html",
        ),
        (numbered(CLAUSES), numbered(CLAUSES, "({})", "abcd"), "txt"),
        (numbered(CLAUSES), numbered(CLAUSES, names=range(5, 9)), "txt"),
        (numbered(CLAUSES, "2.{}"), numbered(CLAUSES, "3.{}"), "txt"),
        (numbered(CLAUSES, "Article {}", ["I", "II", "III", "IV"]), numbered(CLAUSES), "txt"),
        (
            "## 1 Rent\n\nLow.\n\n## 2 Term\n\nLong.",
            "## 2 Rent\n\nLow.\n\n## 3 Term\n\nLong.",
            "md",
        ),
        (
            "Contents\nRent ..... 2\nTerm ..... 3\n\nRent\n\nLow.\n\nTerm\n\nLong.",
            "Contents\nRent ........ 3\nTerm ........ 5\n\nRent\n\nLow.\n\nTerm\n\nLong.",
            "txt",
        ),
        (
            " ".join(CLAUSES),
            "Acme lease\n{}\n{}\nPage 1 of 2\n\nAcme lease\n{}\n{}\nPage 2 of 2".format(*CLAUSES),
            "txt",
        ),
        (" ".join(CLAUSES), "Acme\n{}\n{}\n1\n\fAcme\n{}\n{}\n2\n".format(*CLAUSES), "txt"),
        ("- 4 pears\n- 5 plums\n", "• 4 pears\n• 5 plums\n", "txt"),
        ("a,b\n1,2\n", "a\tb\n1\t2\n", "csv tsv"),
    ],
)
def test_layout_alone_is_no_change(marks, old, new, extensions):
    assert marks(old, new, extensions) == marks(new, old, " ".join(extensions.split()[::-1])) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The fee is\n30. It is due.", "The fee is\n31. It is due."),
        ("1. Pay within two\n(2) days.\n2. Go.", "1. Pay within two\n(3) days.\n2. Go."),
        ("1.5 million in May\n1.6 million in June", "1.6 million in May\n1.7 million in June"),
        ("1.1 GB free\n1.2 GB used", "2.1 GB free\n2.2 GB used"),
        ("1. Mai Beginn\n2. Mai Ende", "2. Mai Beginn\n3. Mai Ende"),
        ("2 Bedrooms\n3 Bathrooms", "3 Bedrooms\n4 Bathrooms"),
        ("2019. Sales rose.\n2020. They fell.", "2020. Sales rose.\n2021. They fell."),
        ("Balance:\n- 500 euros", "Balance:\n500 euros"),
        ("+ 5 percent\n+ 6 percent", "- 5 percent\n- 6 percent"),
        ("- 5 percent\n- 6 percent", "5 percent\n6 percent"),
        ("1.1 Standard\n1.2 Premium", "1.1 Standard\n1.5 Premium"),
        ("It is 5 degrees.", "It is −5 degrees."),
        ("Loss of (35) in all.", "Loss of 35 in all."),
        ("Pay 1,000 now.", "Pay 1.000 now."),
        ("Take 10-20 drops.", "Take 1020 drops."),
        ("It holds 10⁶ cells.", "It holds 106 cells."),
        ("They re-sign today.", "They resign today."),
        ("Limit: x < 5.", "Limit: x > 5."),
        ("Rent ..... 500\nDeposit ..... 900", "Rent ..... 500\nDeposit ..... 950"),
        ("乙方可以转租房屋。", "乙方不可以转租房屋。"),
        ("It costs 1. 5 go free.", "It costs 1.5 go free."),
    ],
)
def test_what_looks_like_layout_is_a_change(marks, old, new):
    assert marks(old, new)
    assert marks(new, old)


@pytest.mark.parametrize("style", ["{}.", "{})", "({})", "4.{}", "Section {}.", "第{}条"])
def test_a_new_clause_is_the_only_change(style):
    result = compared(numbered(CLAUSES, style), numbered([CLAUSES[0], PETS, *CLAUSES[1:]], style))
    assert [(each.kind, each.new) for each in result.changes] == [
        ("added", f"{style.format(2)} {PETS}")
    ]
    assert len(result.renumbered) == 3


@pytest.mark.parametrize(
    ("old", "new", "changes", "is_stale"),
    [
        ("Section 3", "Section 4", 0, False),
        ("clauses 2 and 3(b)", "clauses 3 and 4(b)", 0, False),
        ("clauses 2 and 3", "clauses 3 or 4", 1, False),
        ("Section 3", "Section 5", 1, False),
        ("Section 1", "Section 2", 1, False),
        ("Table 3", "Table 4", 1, False),
        ("section 3 of the Rent Act", "section 4 of the Rent Act", 1, False),
        ("the 3 days", "the 4 days", 1, False),
        ("Section 3", "Section 3", 0, True),
    ],
)
def test_a_reference_may_only_follow_its_clause(old, new, changes, is_stale):
    result = compared(
        numbered([*CLAUSES, f"Mind {old} at all times."]),
        numbered([CLAUSES[0], PETS, *CLAUSES[1:], f"Mind {new} at all times."]),
    )
    assert [each.kind for each in result.changes] == ["added", *["changed"] * changes]
    assert any("still refers to section 3" in note for note in result.notes) == is_stale


def test_numbers_count_past_a_thousand_but_years_do_not(marks):
    old = numbered(CLAUSES, names=range(998, 1010))
    (only,) = marks(old, numbered([PETS, *CLAUSES], names=range(998, 1010)))
    assert PETS in only
    years = (numbered(CLAUSES, names=range(first, 2030)) for first in (2020, 2021))
    assert "2024" in "".join(marks(*years))


def test_items_within_a_sentence_and_chinese_references_are_renumbered(marks):
    old = "Bring (a) a tent, (b) a stove and (c) a map. Item (c) is vital."
    new = "Bring (a) a tent, (b) a rope, (c) a stove and (d) a map. Item (d) is vital."
    (only,) = marks(old, new)
    assert "rope" in only.partition("{+")[2]
    old = "第一条 租金按月支付。\n第二条 押金不退。\n第三条 违反第二条的，应当赔偿。"
    new = "第一条 租金按月支付。\n第二条 禁止饲养动物。\n"
    new += "第三条 押金不退。\n第四条 违反第三条的，应当赔偿。"
    assert marks(old, new) == ["{+第二条 禁止饲养动物。+}"]


def paged(lines, on_a_page, header):
    pages = [lines[at : at + on_a_page] for at in range(0, len(lines), on_a_page)]
    return pdf(
        [(72, 760, header), *stacked(page), (300, 30, f"Page {number}")]
        for number, page in enumerate(pages, 1)
    )


def test_running_headers_and_page_breaks_are_only_noted():
    lines = [f"Shelf {chr(65 + n)} holds {n * 7} jars of the usual kind," for n in range(24)]
    edited = [line.replace("133", "134") for line in lines]
    result = compared(paged(lines, 6, "First draft"), paged(edited, 12, "Final text"), "pdf")
    (change,) = result.changes
    assert (list(change.words("removed")), list(change.words("added"))) == (["133"], ["134"])
    assert (change.old_place.page, change.new_place.page) == (4, 2)
    assert "First draft" in result.notes[0]
    assert "Final text" in result.notes[1]
    assert result.summary.endswith("The running headers or footers differ.")
    assert not compared("\n".join(lines), paged(lines, 6, "Draft"), "txt pdf").changes
    assert not compared(paged(lines, 24, "Draft"), paged(lines, 12, "Draft"), "pdf").changes


def test_boilerplate_at_the_foot_of_each_page_is_compared(marks):
    def sheets(*lasts):
        return pdf(stacked([*CLAUSES[n : n + 1], last]) for n, last in enumerate(lasts))

    notice = "The seller is not liable for any loss at all."
    (only,) = marks(sheets(notice, notice), sheets(notice, notice.replace("not ", "")), "pdf")
    assert "[-not-]" in only


def test_a_total_at_the_foot_of_each_page_is_no_footer(marks):
    def invoices(*totals):
        return pdf(stacked([f"Invoice for {'ABC'[n]}", f"Total {t}"]) for n, t in enumerate(totals))

    assert marks(invoices(1, 2, 3), invoices(1, 2, 4), "pdf") == ["Total [-3-]{+4+}"]
    assert len(marks(invoices(*["$5"] * 3), invoices(*["$6"] * 3), "pdf")) == 3


@pytest.mark.parametrize(
    "names", ["lease.docx lease.odt", "guide.docx guide.odt", "stock.xlsx stock.ods"]
)
def test_one_document_in_two_formats(names):
    assert compare_files(*(as_file(FILES / name) for name in names.split())).changes == ()
