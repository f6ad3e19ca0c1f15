from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant import ToolSet
from assistant.citations import check
from assistant.retrieval import CollectionRetriever
from assistant.tools.documents import DocumentTools
from assistant.tools.excerpts import excerpts, readable_spans
from ingest.collection import Collection
from ingest.document import Place, Section
from tests.support.cli import ibid
from tests.support.tools import run


@pytest.fixture
def tools(retriever):
    return DocumentTools(retriever)


def places(result):
    return [f"{Path(p.source).name}, {p.place}" for p in result.passages]


def test_search_comes_first_and_can_be_confined_to_a_file(tools, library):
    assert tools.offered()[0].name == "search_documents"
    found = run(tools, "search_documents", query="days of paid leave")
    assert "28 days" in found.passages[0].text
    found = run(tools, "search_documents", query="days of paid leave", file="FINANCE/leave.md")
    assert {passage.source for passage in found.passages} == {str(library / "finance/leave.md")}


def test_the_list_can_be_cited(tools, library):
    [listing] = run(tools, "list_documents").passages
    assert listing.source == str(library)
    assert listing.text.startswith("Documents: 4\n")
    assert run(tools, "list_documents", file="*.csv").passages[0].text.count("\n- ") == 1


def test_lines_and_rows_are_read_with_their_exact_place(tools):
    lines = run(tools, "read_document", file="handbook/leave.md", lines="7-8")
    assert places(lines) == ["leave.md, lines 7-8"]
    assert lines.passages[0].text.startswith("A doctor's note")
    rows = run(tools, "read_document", file="orders.csv", lines=301)
    assert places(rows) == ["orders.csv, row 301"]
    assert all(word in rows.text for word in ("customer", "Marlow Bakery"))
    assert "Oslo" not in rows.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"file": "leave.md"}, "means 2 documents"),
        ({"file": "cantin.txt"}, "Similar: canteen.txt"),
        ({"file": "canteen.txt", "pages": "2"}, "no numbered pages and lines up to 3"),
        ({"file": "canteen.txt", "lines": "5-2"}, "not a range"),
    ],
)
def test_a_wrong_request_says_what_would_work(tools, arguments, message):
    result = run(tools, "read_document", **arguments)
    assert result.is_error
    assert message in result.text


def test_grep_counts_every_line_and_shows_the_first(tools):
    result = run(tools, "grep_documents", pattern=r"\boslo\b")
    assert result.facts.startswith("Matching lines: 299. Files: 1. The first 200 follow.")
    assert places(result)[:2] == ["orders.csv, row 2", "orders.csv, row 3"]


def test_grep_finds_a_phrase_that_is_wrapped(tools):
    result = run(tools, "grep_documents", pattern="full salary", regex=False)
    assert places(result) == ["leave.md, lines 7-8"]


def test_grep_names_a_bad_pattern(tools):
    assert "not a valid regular expression" in run(tools, "grep_documents", pattern="(").text


def test_no_tool_sees_outside_the_scope(collection, library):
    tools = DocumentTools(CollectionRetriever(collection, within=library / "handbook"))
    outside = str(library / "finance" / "leave.md")
    for name, arguments in [
        ("search_documents", {"query": "account ERR-4012"}),
        ("search_documents", {"query": "account", "file": outside}),
        ("list_documents", {}),
        ("list_documents", {"file": str(library)}),
        ("read_document", {"file": outside}),
        ("read_document", {"file": "order.csv"}),
        ("grep_documents", {"pattern": "4012|Marlow"}),
        ("query_tables", {}),
        ("query_tables", {"sql": "SELECT * FROM orders WHERE city = 'Bergen'"}),
    ]:
        text = run(tools, name, **arguments).text
        assert not any(word in text for word in ("4012", "Marlow", "orders.csv")), name
    assert not run(tools, "read_document", file="leave.md").is_error


def test_no_tool_returns_stale_text(tmp_path):
    file = tmp_path / "price.txt"
    file.write_text("The price is 5.")
    with Collection() as collection:
        collection.ingest(tmp_path)
        tools = DocumentTools(CollectionRetriever(collection))
        file.write_text("The price is 60.")
        assert "is 60." in run(tools, "read_document", file="price.txt").text
        file.write_text("The price is 700.")
        assert "is 700." in run(tools, "grep_documents", pattern="price").text
        file.unlink()
        assert "No document is called" in run(tools, "read_document", file="price.txt").text
        assert run(tools, "list_documents").text == "There are no documents."


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["", "word", "x" * 1700]), min_size=1, max_size=9),
    st.integers(1, 12),
    st.integers(0, 9),
)
def test_an_excerpt_holds_exactly_the_lines_that_it_names(lines, first, more):
    section = Section("\n".join(lines) + "\n", Place(lines=(3, 2 + len(lines))))
    wanted = range(first, first + more + 1)
    read = {}
    for passage in excerpts("a", section, readable_spans(section, [wanted])):
        start, end = passage.place.lines
        read.update(zip(range(start, end + 1), passage.text.split("\n"), strict=True))
    expected = {n: line for n, line in enumerate(lines, 3) if line and n in wanted}
    assert {n: line for n, line in read.items() if line} == expected


def test_tables_are_described_and_totals_can_be_cited(tools, library):
    assert '"amount" number' in run(tools, "query_tables").text
    result = run(tools, "query_tables", sql="SELECT count(*), sum(amount) AS total FROM orders")
    [passage] = result.passages
    assert passage.source == str(library / "finance" / "orders.csv")
    assert passage.text.endswith("300 | 45811.75")
    [row] = run(tools, "read_document", file="orders.csv", lines=2).passages
    for number in (1, 2):
        answer = f"The orders come to a total amount of 45,811.75 [{number}]."
        assert not check(answer, {1: passage, 2: row}, tool_outputs=[result.facts]).unsupported


def test_sql_cannot_change_a_table(tools):
    assert run(tools, "query_tables", sql="DELETE FROM orders").is_error


def test_the_next_page_of_a_removed_document_is_not_given(tmp_path):
    (tmp_path / "long.txt").write_text("A line of the ledger.\n" * 2000)
    with Collection() as collection:
        collection.ingest(tmp_path, quick=True)
        tools = ToolSet([DocumentTools(CollectionRetriever(collection))])
        assert "cursor 1" in run(tools, "read_document", file="long.txt").text
        assert "ledger" in run(tools, "read_more", cursor=1).text
        collection.remove(tmp_path / "long.txt")
        assert run(tools, "read_more", cursor=2).is_error


def test_one_message_of_a_mailbox_is_read_by_its_number(tmp_path):
    mail = (
        "From a@example.org Mon Jan  4 10:00:00 2027\nSubject: Berth {0}\n\nBerth {0} is free.\n\n"
    )
    (tmp_path / "inbox.mbox").write_text("".join(map(mail.format, range(1, 13))))
    with Collection() as collection:
        collection.ingest(tmp_path, quick=True)
        tools = DocumentTools(CollectionRetriever(collection))
        for part in ("1", "Message 1"):
            [passage] = run(tools, "read_document", file="inbox", part=part).passages
            assert "Berth 1 is free" in passage.text
        assert "last is 'message 12'" in run(tools, "read_document", file="inbox", part="13").text
    assert ibid("show", "inbox.mbox", "--message", "11").out.count("is free") == 1


def test_grep_gives_context_lines_within_the_section(tools):
    result = run(tools, "grep_documents", pattern="Marlow|amount", file="*.csv", context=2)
    assert places(result) == ["orders.csv, ", "orders.csv, rows 299-301"]
    assert result.passages[1].text.count("Oslo") == 2


def test_a_page_of_a_document_grows_with_the_room(tmp_path):
    (tmp_path / "long.txt").write_text("A line of the ledger.\n" * 2000)
    with Collection() as collection:
        collection.ingest(tmp_path, quick=True)
        tools = DocumentTools(CollectionRetriever(collection))
        small, large = (run(tools, "read_document", file="long", room=n) for n in (5000, 60_000))
    assert len(small.text) < 5200 and "read_more" in small.text
    assert large.text.count("ledger") == 2000
