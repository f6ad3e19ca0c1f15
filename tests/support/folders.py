import random
from pathlib import Path

from assistant.retrieval import CollectionRetriever

WORDS = """
    anchor barley candle dolphin ember falcon granite harbour island juniper kettle lantern meadow
    nectar orchard pebble quarry river saddle timber umbrella valley walnut yarrow zephyr
""".split()  # noqa: SIM905


def prose(seed, paragraphs=3, words=90):
    rng = random.Random(seed)
    return "\n\n".join(
        "The " + " ".join(rng.choices(WORDS, k=words)) + "." for _ in range(paragraphs)
    )


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def search(collection, question, history=(), limit=10, **options):
    return CollectionRetriever(collection, **options).retrieve(question, history, limit=limit)


def names(passages):
    return [Path(passage.source).name for passage in passages]


def counts(report):
    return report.added, report.updated, report.removed, report.unchanged


def snapshot(collection):
    """All that a collection holds, apart from its own numbering, with both indexes checked."""
    catalog = collection.catalog
    status = collection.status()
    assert collection.stores.keywords.searcher().num_docs == status.passages
    assert collection.chroma.count() == status.passages
    held = {}
    for document in collection.documents():
        [span] = catalog.texts.spans([catalog.files.get(document.source).content]).values()
        passages = [(p.text, p.place) for p in catalog.texts.passages(span)]
        held[document.source] = (passages, catalog.vectors.of(span)[1].tobytes())
    stored_vectors = catalog.database.value("SELECT count(*) FROM vectors")
    return held, stored_vectors, status.awaiting_vectors, status.failed
