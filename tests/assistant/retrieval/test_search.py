import random

import pytest

from assistant.retrieval import CollectionRetriever, Utterance
from tests.support.folders import names, prose, search, write

TOPICS = {
    "a.md": "# Parking permits\n\nA parking permit lets residents park in their street. It costs "
    "£40 and lasts a year.\n",
    "b.md": "# Fishing licences\n\nA fishing licence covers every river in the county. It costs "
    "£25 and lasts a season.\n",
    "c.md": "# Library\n\nThe library opens at nine and lends up to twelve books at a time.\n",
    "d.txt": "The pump stops with ERR-4012 when its filter is blocked.\n",
    "e.txt": "The pump stops with ERR-4013 when its motor is hot.\n",
}


def report(staff):
    return (
        f"# Annual report\n\n## People\n\nWe employed {staff} people.\n\n## Sites\n\n{prose(staff)}"
    )


def turns(*texts):
    return [Utterance(("user", "assistant")[n % 2], text) for n, text in enumerate(texts)]


def test_words_meaning_and_identifiers_each_find_their_passage(ingested):
    collection = ingested(TOPICS)
    assert names(search(collection, "err4013"))[0] == "e.txt"
    assert names(search(collection, "angling for trout"))[0] == "b.md"
    assert search(collection, "angling for trout", vectors=False) == []
    assert names(search(collection, "borrowing novels", keywords=False))[0] == "c.md"
    best, *rest = search(collection, "When does the library open?")
    assert best.relevance > 0.9 > max(passage.relevance for passage in rest)


def test_a_follow_up_uses_earlier_turns_and_a_new_topic_does_not(ingested):
    collection = ingested(TOPICS)
    fishing = turns("Do I need a fishing licence?", "Yes, for every river in the county.")
    parking = turns("What is a parking permit for?", "It lets residents park in their street.")
    assert names(search(collection, "How much does it cost?", fishing))[0] == "b.md"
    assert names(search(collection, "How much does it cost?", parking))[0] == "a.md"
    assert names(search(collection, "How many books does the library lend?", fishing))[0] == "c.md"


def test_a_question_that_names_a_document_is_answered_from_it(ingested):
    files = ["BLUEHARBOUR_2021.md", "BLUEHARBOUR_2022.md", "Northwind 2022.md", "Kestrel/2022.md"]
    collection = ingested({name: report(100 + n) for n, name in enumerate(files)})
    asked = {
        "How many people did Blue Harbour employ in 2021?": 100,
        "How many people did Blue Harbour employ in FY22?": 101,
        "how many people did northwind employ?": 102,
        "How many people does Kestrel employ?": 103,
    }
    for question, staff in asked.items():
        assert f"employed {staff} people" in search(collection, question)[0].text, question
    earlier = turns("How many people did Blue Harbour employ in 2021?", "It employed 100 people.")
    assert "employed 101 people" in search(collection, "And in 2022?", earlier)[0].text


def test_sharing_a_word_with_a_name_is_not_naming_it(ingested):
    collection = ingested(TOPICS | {"filter.txt": "Coffee is best ground just before brewing.\n"})
    found = search(collection, "What does ERR-4012 say about the filter?")
    assert names(found)[0] == "d.txt"
    assert not any("named" in passage.explanation for passage in found)


def test_one_collection_can_mix_scripts(ingested):
    collection = ingested(
        TOPICS
        | {
            "1.txt": "图书馆每天上午九点开门，周日休息。\n",
            "2.txt": "游泳池在夏季开放，门票二十元。\n",
            "3.txt": "Die Häuser der Stadt wurden nach dem Brand wieder aufgebaut.\n",
            "4.txt": "تفتح المكتبة أبوابها في التاسعة صباحا\n",
            "5.txt": "The war ended in the spring.\n",
        }
    )
    asked = {
        "游泳池的门票多少钱？": "2.txt",
        "Wann wurde das Haus aufgebaut?": "3.txt",
        "متى تفتح مكتبة": "4.txt",
        "war": "5.txt",
    }
    for question, name in asked.items():
        assert names(search(collection, question))[0] == name
    assert search(collection, "图书馆")[0].relevance is None


def test_near_copies_make_way_but_a_different_figure_does_not(ingested):
    rule = "The deposit for the village hall is {} pounds, and it is returned {} after the keys, "
    rule += "the signed checklist and any borrowed chairs or tables come back to our parish clerk."
    collection = ingested(
        {
            "one.txt": rule.format(50, "soon"),
            "two.txt": rule.format(50, "shortly"),
            "three.txt": rule.format(75, "soon"),
        }
    )
    found = search(collection, "village hall deposit")
    assert [("repetition" in passage.explanation) for passage in found] == [False, False, True]
    assert "50 pounds" in found[-1].text


def test_the_best_passage_is_its_whole_paragraph_with_its_lines(ingested):
    lines = [f"Rule {n} says that {prose(n, 1, 12)}" for n in range(14)]
    lines[-1] = "The spare key hangs behind the clock."
    paragraph = "\n".join(lines)
    collection = ingested({"rules.txt": f"{prose(1, 1, 118)}\n\n{paragraph}\n\n{prose(2, 1, 118)}"})
    best, *rest = search(collection, "Where is the spare key?")
    assert len(paragraph) > 1200
    assert best.text.startswith(paragraph)
    assert best.place.lines == (3, 3 + best.text.count("\n"))
    assert not any("Rule" in passage.text for passage in rest)


def test_asking_for_more_leaves_the_first_ten_as_they_are(ingested):
    collection = ingested({f"{n}.txt": prose(n, paragraphs=4, words=80) for n in range(8)})
    question = "harbour lantern in the orchard"
    assert search(collection, question, limit=30)[:10] == search(collection, question)


def test_a_scope_confines_results_and_picks_the_copy_inside_it(ingested, tmp_path):
    collection = ingested(TOPICS | {"club/licence.md": TOPICS["b.md"], "club/x.txt": "Boats.\n"})
    retriever = CollectionRetriever(collection, within=tmp_path / "docs" / "club")
    assert names(retriever.retrieve("parking or fishing")) == ["licence.md", "x.txt"]
    assert retriever.retrieve("parking", within=[str(tmp_path / "docs" / "a.md")]) == []
    assert names(search(collection, "fishing")).count("b.md") == 1
    assert "licence.md" not in names(search(collection, "fishing"))


def test_documents_without_vectors_are_not_crowded_out(ingested, tmp_path, monkeypatch):
    collection = ingested(TOPICS)
    monkeypatch.setattr("ingest.pipeline.MOMENT_PASSAGES", 0)
    later = write(tmp_path / "later", {"new.txt": "A parking permit for a van costs £90.\n"})
    collection.ingest(later, quick=True)
    assert collection.status().awaiting_vectors == 1
    assert names(search(collection, "What does a parking permit for a van cost?"))[0] == "new.txt"


def test_any_question_gives_ordered_and_explained_results(ingested):
    collection = ingested(TOPICS)
    pieces = [
        *('"', "AND", "NOT", "text:", "*", "(", "[a TO", "\\", "^2", "'; DROP TABLE files", "\0"),
        *("pump", "Library", "the", "2022", "图书", "🙂", "\udc80", "ß" * 90, "İ", " ", "\n"),
    ]
    rng = random.Random(1)
    for _ in range(40):
        question, *earlier = (" ".join(rng.choices(pieces, k=rng.randint(0, 6))) for _ in range(3))
        limit = rng.randint(1, 6)
        found = search(collection, question, turns(*earlier[: rng.randint(0, 2)]), limit)
        scores = [passage.score for passage in found]
        assert len(found) <= limit
        assert scores == sorted(scores, reverse=True)
        assert scores == pytest.approx([sum(passage.explanation.values()) for passage in found])
    assert names(search(collection, "library " * 100_000))[0] == "c.md"
