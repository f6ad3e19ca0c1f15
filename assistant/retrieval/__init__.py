"""A question in, the passages most likely to answer it out."""

from assistant.retrieval.interface import Retriever, Utterance
from assistant.retrieval.retriever import CollectionRetriever, TextRetriever

__all__ = ["CollectionRetriever", "Retriever", "TextRetriever", "Utterance"]
