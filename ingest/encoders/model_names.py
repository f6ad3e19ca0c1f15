"""The models that ibid fetches unasked, and the commit of each."""

from ingest.options import DEFAULT_EMBEDDER, RERANKER

ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"

REVISIONS = {
    DEFAULT_EMBEDDER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    ENTAILMENT_MODEL: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
}
"""Pinned, so that a change on the hub changes no vector, score or verdict."""
