from ingest.document import Place, Section
from ingest.store.tables.stored_tables import stored_tables
from ingest.text.secrets import BLANKED

HEADER = "Rates, in euros\nBerth | Winter\n"


def table(page, row, header=HEADER):
    return Section(f"{header}{row}\n", Place(page=page), "table", header)


def test_a_table_runs_on_over_pages_under_the_same_header():
    footer = Section("Harbour office\n", Place(page=1))
    sections = [table(1, "A | 1"), footer, table(2, "B | 2"), table(2, "C | 3"), table(9, "D | 4")]
    found = [[section.text for section in each.sections] for each in stored_tables(sections)]
    assert found[0] == ["Berth | Winter\nA | 1\n", "Berth | Winter\nB | 2\n"]
    assert len(found) == 3


def test_a_first_row_of_figures_is_no_header():
    ((_, (section,)),) = stored_tables([table(1, "Tax | 2", "Net | 15\n")])
    assert (section.header, section.text) == ("", "Net | 15\nTax | 2\n")


def test_a_blanked_cell_does_not_get_its_value_back():
    text = f"PIN | Fee\n{BLANKED} | €4\n"
    stored = Section(text, Place(rows=(2, 2)), "table", "PIN | Fee\n", "742 | 4.2")
    ((_, (section,)),) = stored_tables([stored])
    assert section.text.endswith(f"{BLANKED} | 4.2\n")
