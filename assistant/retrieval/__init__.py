"""A question in, the passages most likely to answer it out."""

from assistant.retrieval.interface import Retriever, Utterance
from assistant.retrieval.retriever import CollectionRetriever, SearchResult, TextRetriever

__all__ = ["CollectionRetriever", "Retriever", "SearchResult", "TextRetriever", "Utterance"]
