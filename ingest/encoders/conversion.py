"""Fetch a model and write it, once, in the form that loads and runs fastest."""

import json
import logging
import re
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path
from threading import current_thread, main_thread
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from ingest.encoders.model_names import ENTAILMENT_MODEL
from ingest.encoders.onnx_graph import build_graph
from ingest.errors import IbidError

_REQUIRED = ["config.json", "tokenizer.json", "model.safetensors"]
_OPTIONAL = ["1_Pooling/config.json", "sentence_bert_config.json", "modules.json"]
_PROMPTS = "config_sentence_transformers.json"
_ARCHITECTURES = ("bert", "roberta", "xlm-roberta")
_MULTILINGUAL_VOCABULARY = 100_000
# These families need prefixes, and say so only in the prose of their model cards.
_KNOWN_PREFIXES = {
    r"\be5-": {"query": "query: ", "passage": "passage: "},
    r"\bbge-.*-en": {"query": "Represent this sentence for searching relevant passages: "},
}


def prepare(name: str, revision: str | None, target: Path) -> None:
    source = Path(name) if Path(name).is_absolute() else _download(name, revision)
    if missing := [file for file in _REQUIRED if not (source / file).is_file()]:
        raise IbidError(f"The model {name} cannot be used: it has no {missing[0]}.")
    config = _read(source / "config.json")
    if name != ENTAILMENT_MODEL:
        _require_plain_encoder(name, source, config)
    weights = {
        re.sub(r"^(bert|roberta|deberta)\.", "", key): values.astype(np.float32, copy=False)
        for key, values in load_file(source / "model.safetensors").items()
    }
    words = weights["embeddings.word_embeddings.weight"]
    small = {key: values for key, values in weights.items() if key.startswith(("pooler", "classi"))}
    small = small if "classifier.weight" in small else {}
    if name == ENTAILMENT_MODEL:
        facts, words, first_token = config, words.astype(np.float16), False
    else:
        first_token = bool(small) or _pools_first_token(source)
        skipped = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        small["positions"] = weights["embeddings.position_embeddings.weight"][skipped:]
        small["types"] = weights["embeddings.token_type_embeddings.weight"]
        facts = _facts(name, source, config, len(small["positions"]))

    target.mkdir(parents=True)
    (target / "graph.onnx").write_bytes(build_graph(weights, config, first_token_only=first_token))
    np.save(target / "words.npy", words)
    np.savez(target / "small.npz", **small)  # type: ignore[arg-type]
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    (target / "facts.json").write_text(json.dumps(facts))


def _require_plain_encoder(name: str, source: Path, config: dict[str, Any]) -> None:
    modules = [module["type"].rpartition(".")[2] for module in _read(source / "modules.json")]
    if (
        config.get("model_type") not in _ARCHITECTURES
        or not config.get("hidden_act", "").startswith("gelu")
        or config.get("position_embedding_type", "absolute") != "absolute"
        or not {"Transformer", "Pooling", "Normalize"}.issuperset(modules)
    ):
        raise IbidError(
            f"The model {name} is not a plain BERT or RoBERTa encoder, which is what runs "
            "locally. Serve it, and use it as compatible/ID."
        )


def _facts(name: str, source: Path, config: dict[str, Any], positions: int) -> dict[str, Any]:
    longest = _read(source / "sentence_bert_config.json").get("max_seq_length") or positions
    prefixes = _prefixes(name, source)
    return {
        "longest": min(longest, positions),
        "query_prefix": prefixes.get("query", ""),
        "passage_prefix": prefixes.get("passage") or prefixes.get("document", ""),
        "multilingual": config["vocab_size"] > _MULTILINGUAL_VOCABULARY,
    }


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import errors, snapshot_download
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    # Bars belong on a terminal, and another thread's would draw over what the main one shows.
    is_watched = sys.stderr and sys.stderr.isatty() and current_thread() is main_thread()
    files = [*_REQUIRED, *_OPTIONAL, _PROMPTS]
    try:
        with nullcontext() if is_watched else disable_progress_bars():
            return Path(snapshot_download(name, revision=revision, allow_patterns=files))
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise IbidError(f"There is no model or folder named {name}. Check its spelling.") from None
    except Exception as error:
        raise IbidError(
            f"The model {name} could not be downloaded from huggingface.co. Check its name and "
            "the network, which is needed on first use only."
        ) from error


def _read(file: Path) -> Any:
    return json.loads(file.read_bytes()) if file.is_file() else {}


def _pools_first_token(source: Path) -> bool:
    pooling = _read(source / "1_Pooling" / "config.json")
    return bool(pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls")


def _prefixes(name: str, source: Path) -> dict[str, str]:
    stated: dict[str, str] = _read(source / _PROMPTS).get("prompts") or {}
    if any(stated.values()):
        return stated
    known = (found for family, found in _KNOWN_PREFIXES.items() if re.search(family, name.lower()))
    return next(known, {})
