import random
import re

import pytest

from assistant.errors import ToolError
from assistant.retrieval import CollectionRetriever
from assistant.tools import line_search, prefilter
from assistant.tools.documents import DocumentTools
from assistant.tools.line_search import LineSearch
from ingest import Collection, Place, Section
from ingest.chunking import chunk
from tests.support.tools import run

WORDS = "rent,Rent,é,İz,ız,हिन्दी,租金,12,٣,\xa0,a-b, , ,\n,\n"
ATOMS = r"""rent É iz I 租 ह \w \w+ \d{2} \s \s+ \b . .* ^ $ [a-z] [^r] [\w-]+ (é|12) \n
z{,2} \W \S \s+$ [\s\d]+ (\w\s)+ | \D*"""


@pytest.fixture(autouse=True)
def always_prefilter(monkeypatch):
    monkeypatch.setattr(line_search, "PREFILTER_BYTES", 0)


def test_the_prefilter_changes_no_result(monkeypatch):
    chance = random.Random(1)
    for _ in range(150):
        pattern = "".join(chance.choices(ATOMS.split(), k=chance.randint(1, 5)))
        pattern = pattern.strip("|") or "."
        data = "".join(chance.choices(WORDS.split(","), k=300)).encode()
        options = {"regex": True, "ignore_case": chance.random() < 0.5, "most": 3}
        results = []
        for threshold, spacing in ((10**9, 1), (0, 1), (0, 10**9)):
            monkeypatch.setattr(line_search, "PREFILTER_BYTES", threshold)
            monkeypatch.setattr(prefilter, "BYTES_PER_CANDIDATE", spacing)
            search = LineSearch(pattern, **options)
            results.append([search.search(data), search.search(data)])
        assert results[0] == results[1] == results[2], (pattern, options)


@pytest.mark.parametrize("most", [0, 5])
def test_a_pattern_that_never_ends_is_stopped_behind_the_prefilter(monkeypatch, most):
    monkeypatch.setattr(line_search, "PATTERN_SECONDS", 0.1)
    search = LineSearch(r"(a|aa)+\bb", regex=True, ignore_case=True, most=most)
    with pytest.raises(ToolError, match="too long"):
        search.search(b"a" * 60 + b"b\n")


def test_every_hit_holds_exactly_the_lines_that_it_names(tmp_path):
    chance = random.Random(2)
    lines = [
        f"Zeile {n}: " + "Größe zählt. " * chance.randint(0, 20) + "Ziel" * (n % 37 == 0)
        for n in range(1, 1200)
    ]
    (tmp_path / "log.txt").write_text("\n".join(lines), "utf-8")
    with Collection() as collection:
        collection.ingest(tmp_path, quick=True)
        tools = DocumentTools(CollectionRetriever(collection))
        result = run(tools, "grep_documents", pattern="ziel$", context=1)
    assert result.facts.startswith("Matching lines: 32.")
    assert len(result.passages) > 10
    for hit, passage in enumerate(result.passages, 1):
        assert passage.place.lines == (hit * 37 - 1, hit * 37 + 1)
        assert passage.text == "\n".join(lines[hit * 37 - 2 : hit * 37 + 1]).rstrip()


def test_pages_without_a_last_line_break_do_not_run_together(tmp_path):
    (tmp_path / "scan.txt").write_text("To be replaced.")
    with Collection() as collection:
        collection.ingest(tmp_path, quick=True)
        texts = collection.catalog.texts
        pages = [chunk(Section("rent is due\nrent", Place(page=page))) for page in (1, 2)]
        texts.write(texts.find(collection.documents()[0].digest), pages)
        tools = DocumentTools(CollectionRetriever(collection))
        result = run(tools, "grep_documents", pattern=r"\brent$", context=3)
    assert re.match(r"Matching lines: 2\.", result.facts)
    assert [(each.page, each.text) for each in result.passages] == [
        (page, "rent is due\nrent") for page in (1, 2)
    ]
