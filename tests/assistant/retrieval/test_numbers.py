from assistant.providers.quote import quote_answer
from assistant.retrieval import CollectionRetriever
from tests.support.folders import names, search

RELEASES = ["3.4.12", "3.12.4", "4.3.12", "12.3.4", "3.4.1"]
TERMS = (
    "# Terms\n\n## 4.1 Rent\n\nRent is due monthly, subject to clause 4.2.\n\n"
    "## 4.2 Arrears\n\nInterest runs at six per cent.\n"
)
RULES = "Rules\n\n7.1 Dogs are welcome.\n\n7.2 Guests leave by ten. They sign out.\n\n7.3 No fires."


def test_the_parts_of_a_version_match_in_order(ingested):
    collection = ingested(
        {
            f"{name}.txt": f"Release {v} is faster."
            for name, v in zip("abcde", RELEASES, strict=True)
        }
    )
    for name, version in zip("abcde", RELEASES, strict=True):
        assert names(search(collection, f"What is new in release {version}?"))[0] == f"{name}.txt"
    assert names(search(collection, "release 3.12"))[0] == "b.txt"


def test_a_clause_is_quoted_by_its_number(ingested):
    retriever = CollectionRetriever(ingested({"terms.md": TERMS, "rules.txt": RULES}))

    def answer(question):
        return quote_answer(question, (), dict(enumerate(retriever.retrieve(question), 1)))

    assert answer("What does clause 4.2 say?").startswith("Interest runs at six per cent. [")
    guests = answer("Quote section 7.2 of the rules")
    assert "They sign out" in guests and "Dogs" not in guests and "fires" not in guests
    assert "no answer" in answer("What does clause 2.4 say?")
