"""Which document a question means by a company or a party."""

import pytest

from assistant.analysis.question_names import what_is_asked
from assistant.providers.quote import NO_ANSWER, quote_answer
from assistant.retrieval import CollectionRetriever, Utterance
from assistant.turn.passage_finder import PassageFinder
from ingest import DocumentIdentity
from tests.support.folders import names, prose

SUPPLY = DocumentIdentity("Supply Agreement", "", ("Harbour Lines Ltd", "Kestrel Marine, Inc."))


def contract(one, other, law):
    return (
        f"SUPPLY AGREEMENT\n\nThis Agreement is made between {one} and {other}.\n\n{prose(3)}\n\n"
        f"This Agreement is governed by the laws of {law}. Its patents are an exception.\n"
    )


def report(company, year, staff):
    return f"Annual Report {year}\n\n{company}\n\nWe employ {staff} people.\n"


@pytest.fixture
def retriever(ingested):
    files = {
        "scan1.txt": contract("Harbour Lines Ltd", "Kestrel Marine, Inc.", "Ohio"),
        "scan2.txt": contract("Otter Foods LLC", "Wren Packaging GmbH", "Texas"),
        "scan3.txt": report("General Pumps Inc.", 2022, 410),
        "scan4.txt": report("General Pumps Inc.", 2023, 520),
        "scan5.txt": report("Alder Tools Ltd", 2023, 77),
    }
    return CollectionRetriever(ingested(files))


def quoted(retriever, question):
    return quote_answer(question, [], dict(enumerate(retriever.retrieve(question), 1)))


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("Under the supply agreement with Kestrel Marine, who pays tax?", "who pays tax?"),
        ("Who pays tax in Kestrel's contract?", "Who pays tax ?"),
        ("Take the deal between Harbour Lines and Kestrel Marine, Inc.; who pays?", "who pays?"),
        ("which law governs the kestrel contract?", "which law governs ?"),
        ("Can Kestrel Marine terminate?", "Can Kestrel Marine terminate?"),
        ("The Kestrel Marine agreement", "The Kestrel Marine agreement"),
    ],
)
def test_the_words_that_name_a_document_are_parted_from_the_rest(question, asked):
    assert what_is_asked(question, [SUPPLY]) == asked


def test_a_party_chooses_the_contract(retriever):
    answer = quoted(retriever, "Which law governs our contract with Wren Packaging?")
    assert "laws of Texas" in answer
    assert "Ohio" not in answer


def test_the_year_chooses_among_a_company_s_reports(retriever):
    question = "How many people did General Pumps employ in 2022?"
    assert names(retriever.retrieve(question))[0] == "scan3.txt"
    assert names(retriever.retrieve("How many people does General Pumps employ?"))[0] == "scan4.txt"
    assert (
        names(retriever.retrieve("And in 2023?", [Utterance("user", question)]))[0] == "scan4.txt"
    )


@pytest.mark.parametrize("short", ["NBW", "NoBaW"])
def test_a_company_is_known_by_its_initials(ingested, short):
    files = {
        "scan1.txt": report("Northern Barge Works Inc.", 2023, 64),
        "scan2.txt": report("Alder Tools Ltd", 2023, 77),
    }
    answer = quoted(CollectionRetriever(ingested(files)), f"How many people does {short} employ?")
    assert ("64" in answer, "77" in answer) == (True, False)


def test_each_company_that_is_named_has_a_passage(retriever):
    found = retriever.retrieve("Does Alder Tools or General Pumps employ more people?", limit=2)
    assert sorted(names(found)) == ["scan4.txt", "scan5.txt"]


@pytest.mark.parametrize("name", ["General Motors", "Walrus", "Heron Tools Ltd"])
def test_a_company_that_no_document_is_about_is_not_answered_for(retriever, name):
    question = f"How many people did {name} employ in 2023?"
    assert quoted(retriever, question) == NO_ANSWER
    caveat = PassageFinder(retriever, None, 10).caveat(question, retriever.retrieve(question))
    assert f"names {name.removesuffix(' Ltd')}, which none" in caveat


@pytest.mark.parametrize("contract", ["HERON supply agreement:", "In our contract with HERON,"])
def test_a_contract_that_is_not_there_is_not_answered_for(retriever, contract):
    assert quoted(retriever, f"{contract} which law governs it?") == NO_ANSWER


def test_a_capital_at_the_start_of_a_sentence_makes_no_name(retriever):
    found = retriever.retrieve("Let's see. Explain Ohio's part in the Kestrel Marine contract.")
    assert (names(found)[0], found[0].unknown_names) == ("scan1.txt", ())


def test_the_document_that_the_best_passage_names_is_followed(ingested):
    files = {
        f"{n}.md": f"# Ferry {n}\n\nFerry {n} was built in a town by a yard.\n" for n in range(12)
    }
    files["a.md"] = "# Island ferry\n\nThe island ferry was built by Norrland Works.\n"
    files["b.md"] = "# Norrland Works\n\nIt lies in Umeå, a town of the north.\n"
    retriever = CollectionRetriever(ingested(files), vectors=False, rerank=False)
    found = retriever.retrieve("In which town was the island ferry built?", limit=6)
    assert [names(found)[at] for at in (0, 4)] == ["a.md", "b.md"]
    assert [each.score for each in found] == pytest.approx(sorted(p.score for p in found)[::-1])
