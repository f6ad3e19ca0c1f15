import hashlib
import json
import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from ingest.collection import Collection
from ingest.encoders import load_embedder, load_entailment_model, load_reranker
from ingest.encoders.model_cache import fingerprint
from ingest.encoders.model_names import REVISIONS
from ingest.errors import IbidError
from ingest.options import DEFAULT_EMBEDDER, IndexOptions
from tests.support.folders import names, search

TEXT = (
    "The boiler in the east wing is serviced every October, and the report goes to the caretaker."
)


@pytest.fixture(scope="module")
def embedder():
    return load_embedder(DEFAULT_EMBEDDER, IndexOptions())


@pytest.fixture(scope="module")
def model_folder():
    return Path(snapshot_download(DEFAULT_EMBEDDER, allow_patterns=["*.json", "*.safetensors"]))


def reference_vector(folder, text):
    """BERT as its paper has it, in full precision."""
    weights = load_file(folder / "model.safetensors")
    tokens = Tokenizer.from_file(folder / "tokenizer.json").compile().encode(text, padding=None).ids

    def linear(name, x):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    x = weights["embeddings.word_embeddings.weight"][tokens]
    x += weights["embeddings.position_embeddings.weight"][: len(tokens)]
    x = norm("embeddings", x + weights["embeddings.token_type_embeddings.weight"][0])
    for layer in (f"encoder.layer.{number}" for number in range(6)):
        q, k, v = (
            linear(f"{layer}.attention.self.{part}", x).reshape(-1, 12, 32).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = np.exp(q @ k.swapaxes(1, 2) / math.sqrt(32))
        heads = (attention / attention.sum(-1, keepdims=True) @ v).swapaxes(0, 1).reshape(x.shape)
        x = norm(f"{layer}.attention.output", x + linear(f"{layer}.attention.output.dense", heads))
        wide = linear(f"{layer}.intermediate.dense", x)
        wide *= (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
        x = norm(f"{layer}.output", x + linear(f"{layer}.output.dense", wide))
    return x.mean(0) / np.linalg.norm(x.mean(0))


def test_int8_vectors_agree_with_full_precision(embedder, model_folder):
    exact = reference_vector(model_folder, TEXT)
    assert embedder.embed([TEXT], queries=True)[0] @ exact > 0.985
    assert embedder.embed([TEXT])[0] @ exact > 0.9  # A passage's stop words are dropped.


def test_the_tail_of_a_long_text_counts(embedder):
    head = "Rain fell on the harbour all week. " * 40
    tails = ["Volcanoes erupt with lava and ash. " * 20, "Violins have four strings. " * 20]
    vectors = embedder.embed([head + tail for tail in tails])
    likeness = vectors @ embedder.embed(["volcano", "violin"]).T
    assert likeness.argmax(axis=0).tolist() == [0, 1]


def test_the_reranker_tells_an_answer_from_a_mention():
    texts = [TEXT, "The boiler is painted green.", "word " * 5000, ""]
    answer, *others = load_reranker().score("When is the boiler serviced?", texts)
    assert answer > 0 > max(others)


def test_downloaded_models_load_without_the_hub(embedder):
    load_reranker()
    script = f"""
import sys
from ingest.encoders import load_embedder, load_reranker
from ingest.options import IndexOptions
load_embedder({DEFAULT_EMBEDDER!r}, IndexOptions()), load_reranker()
assert not {{"huggingface_hub", "onnx", "torch"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_folder_brings_its_own_pooling_and_prefixes(
    embedder, model_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr("ingest.encoders.model_cache.cache_folder", lambda: tmp_path / "cache")
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        os.symlink(model_folder / name, tmp_path / name)
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    prompts = {"prompts": {"query": "find: ", "document": ""}}
    (tmp_path / "config_sentence_transformers.json").write_text(json.dumps(prompts))

    ours = load_embedder(str(tmp_path), IndexOptions())

    assert ours.embed([TEXT], queries=True) == pytest.approx(ours.embed([f"find: {TEXT}"]))
    assert 0.2 < ours.embed([TEXT])[0] @ embedder.embed([TEXT])[0] < 0.9


def test_a_folder_without_weights_is_refused(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(IbidError, match=r"has no tokenizer\.json"):
        load_embedder(str(tmp_path), IndexOptions())


@pytest.mark.skipif(
    not os.environ.get("IBID_TEST_OTHER_MODELS"),
    reason="IBID_TEST_OTHER_MODELS=1 allows the download of two more models",
)
@pytest.mark.parametrize(
    ("model", "question"),
    [
        ("intfloat/e5-small-v2", "vacation allowance"),
        ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "员工每年有多少天假期"),
    ],
)
def test_other_models_by_name(folder, model, question):
    with Collection(options=IndexOptions(embedder=model)) as collection:
        collection.ingest(folder)
        assert names(search(collection, question, keywords=False))[0] == "leave.md"


def test_vectors_are_kept_until_the_pinned_revision_changes(monkeypatch):
    stored = hashlib.sha256(DEFAULT_EMBEDDER.encode()).hexdigest()[:16]  # As format 1 wrote it.
    assert fingerprint(DEFAULT_EMBEDDER) == stored
    monkeypatch.setitem(REVISIONS, DEFAULT_EMBEDDER, "0" * 40)
    assert fingerprint(DEFAULT_EMBEDDER) != stored


@pytest.mark.parametrize("after", ["", " Rain fell on the harbour all week." * 30, " word" * 900])
def test_the_entailment_model_reads_short_and_long_premises(after):
    judge = load_entailment_model().judge
    assert judge(TEXT + after, "The boiler gets a service each autumn.").contradiction < 0.5
    assert judge(TEXT + after, "The boiler is never serviced.").contradiction > 0.5
