"""How often the words that an answer quotes from a PDF are found and marked on their page.

    python benchmarks/page_marks.py COLLECTION QUESTIONS [--pictures FOLDER]

QUESTIONS is a file for `ibid eval`. Each is answered by quoting. Since that favours clean prose,
a statement is also drawn at random from the first passages retrieved, as a model might cite any.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

from assistant import Assistant
from assistant.citations.evidence import read_evidence
from assistant.conversation.cited_pages import SourceLost, cited_page
from assistant.events import Finished, Retrieved
from assistant.messages import Citation, now
from ingest import Collection
from ingest.pictures import Framing, NoPicture

PASSAGES_SAMPLED = 3


def citations(collection, questions):
    """Pairs of a kind and a citation."""
    chance = random.Random(0)
    for question in questions:
        with Assistant(collection, model="quote") as assistant:
            for event in assistant.stream(question):
                if isinstance(event, Finished):
                    yield from (("quoted answers", each) for each in event.turn.citations)
                elif isinstance(event, Retrieved):
                    for passage in list(event.passages.values())[:PASSAGES_SAMPLED]:
                        line = chance.choice(read_evidence(passage.text).statements)
                        quote = passage.text[slice(*line.span)].strip()
                        kind = "random table rows" if " | " in quote else "random sentences"
                        if any(map(str.isalnum, quote)):
                            yield kind, Citation(1, passage, quote)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--pictures", type=Path, help="a folder for the excerpts, to look at")
    arguments = parser.parse_args()
    lines = arguments.questions.read_text("utf-8").splitlines()
    questions = [json.loads(line)["question"] for line in lines]
    total, marked, sizes = Counter(), Counter(), []
    with Collection(arguments.collection) as collection:
        for number, (kind, citation) in enumerate(citations(collection, questions)):
            if not citation.passage.place.page:
                continue
            total[kind] += 1
            try:
                picture = cited_page(citation, now(), collection).picture(Framing.EXCERPT)
            except (NoPicture, SourceLost) as cause:
                print(f"Not shown: {citation.passage.source}, {citation.passage.place}: {cause}")
                continue
            marked[kind] += picture.is_marked
            sizes.append(len(picture.data))
            if not picture.is_marked:
                where = f"{Path(citation.passage.source).name}, {citation.passage.place}"
                print(f"Not marked: {where}: {citation.quote[:150]!r}")
            if arguments.pictures:
                (arguments.pictures / f"{number}.webp").write_bytes(picture.data)
                (arguments.pictures / f"{number}.txt").write_text(citation.quote, "utf-8")
    print("\n| Citations | Number | Marked |\n| --- | --- | --- |")
    for kind, count in total.items():
        print(f"| {kind} | {count} | {marked[kind] / count:.3f} |")
    print(f"\nAn excerpt takes {sum(sizes) / len(sizes) / 1000:.0f} kB on average.")


if __name__ == "__main__":
    main()
