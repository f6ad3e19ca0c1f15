"""The ranking as a whole, on the sample documents under names that say nothing."""

import shutil
from pathlib import Path

from assistant.retrieval import CollectionRetriever
from ingest import Collection

DATA = Path(__file__).parents[3] / "data"

# Most share few words with their answers, so that keywords alone would not pass.
EVIDENCE = {
    "When does the boat depart?": "09:15",
    "Can I bring my pet?": "Dogs are not allowed",
    "How heavy may my bags be?": "20 kg",
    "What is the cheapest place to sleep?": "Bunkhouse | 12",
    "Do I get my money back if I change my mind?": "free of charge",
    "How long may I wash?": "three minutes",
    "Can I charge my phone at night?": "sockets",
    "May I fly a quadcopter?": "Drones",
    "Why are there more puffins?": "rats",
    "How many people stayed in 2025?": "1,140",
    "What did wages cost?": "£121,000",
    "What building work is planned?": "jetty",
    "Who do I contact if someone is badly hurt?": "coastguard",
    "Is grilling allowed?": "barbecues",
    "When can I walk to the lighthouse?": "low tide",
    "What does the annual report say about storms?": "North Cliff",
}


def test_the_evidence_is_mostly_first_and_never_far_down(tmp_path):
    for number, file in enumerate(sorted(DATA.iterdir())):
        shutil.copy(file, tmp_path / f"scan{number}{file.suffix}")
    with Collection() as collection:
        collection.ingest(tmp_path)
        retriever = CollectionRetriever(collection)
        ranks = [
            next((n for n, p in enumerate(retriever.retrieve(question)) if words in p.text), 10)
            for question, words in EVIDENCE.items()
        ]
    assert ranks.count(0) >= 11, ranks
    assert max(ranks) < 4, ranks
