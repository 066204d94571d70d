"""Retrievers. A new one is a class in a file of its own, and a line here."""

from hallucibot_guard.retrieval.embedder import fetch_models
from hallucibot_guard.retrieval.http import HttpRetriever
from hallucibot_guard.retrieval.local import LocalRetriever
from hallucibot_guard.retrieval.pgvector import PgvectorRetriever

__all__ = ["RETRIEVERS", "fetch_models"]

RETRIEVERS = (
    LocalRetriever,
    HttpRetriever,
    PgvectorRetriever,
)
