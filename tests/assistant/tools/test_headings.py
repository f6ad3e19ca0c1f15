import pytest

from assistant.errors import ToolError
from assistant.tools.documents import DocumentTools
from assistant.tools.headings import contents, under_heading
from ingest import Place, Section
from tests.support.tools import run


def sections(*paths):
    return [
        Section(f"{path}\n", Place(page=page, headings=tuple(path.split("/"))[-3:]))
        for page, path in enumerate(paths, 1)
    ]


LEASE = sections(
    "Lease",
    "Lease/2. Rent",
    "Lease/2. Rent/2.1 Amount",
    "Lease/2. Rent/2.1 Amount/Notes",
    "Lease/2.2 Late rent",
    "Lease/21. Notices",
    "Lease/Article IV Term",
    "Lease/Article IV Term/Notes",
)


@pytest.mark.parametrize(
    ("name", "pages"),
    [
        ("2. RENT", [2, 3, 4]),
        ("2", [2, 3, 4, 5]),
        ("§ 2.1", [3, 4]),
        ("section 21", [6]),
        ("Article IV", [7, 8]),
        ("late", [5]),
        ("Notes", [4, 8]),
        ("term > notes", [8]),
    ],
)
def test_a_section_is_named_by_its_heading_its_number_or_some_words(name, pages):
    assert [each.place.page for each in under_heading(LEASE, name)] == pages


def test_a_wrong_heading_says_what_would_work():
    with pytest.raises(ToolError, match=r"Similar: 21\. Notices"):
        under_heading(LEASE, "21. Notises")
    with pytest.raises(ToolError, match="It has none"):
        under_heading([Section("Plain.\n")], "1")


def test_an_outline_has_levels_and_pages():
    lines = [line.partition(",")[0] for line in contents(LEASE).split("\n")]
    assert lines[:4] == [
        "- Lease (pages 1-8",
        "  - 2. Rent (pages 2-4",
        "    - 2.1 Amount (pages 3-4",
        "      - Notes (page 4",
    ]


def test_a_long_outline_keeps_its_top_levels_and_a_section_gives_the_rest():
    book = sections(*(f"Book/Chapter {c}/Scene {c}.{s}" for c in range(20) for s in range(20)))
    assert contents(book).count("\n") == 21
    assert contents(book, "Chapter 7").count("Scene 7.") == 20


def test_the_tools_agree_on_headings(retriever):
    tools = DocumentTools(retriever)
    outline = run(tools, "outline", file="handbook/leave.md").passages[0].text
    heading = outline.split("\n")[-1].strip("- ").partition(" (")[0]
    read = run(tools, "read_document", file="handbook/leave.md", section=heading)
    assert "staff portal" in read.text and "28 days" not in read.text
    assert "no headings (lines 1-3" in run(tools, "outline", file="canteen.txt").text
