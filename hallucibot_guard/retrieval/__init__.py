"""Retrievers. A new kind is a settings model with `build`, added to this union."""

from typing import Annotated

from pydantic import Field

from hallucibot_guard.retrieval.http import HttpSettings
from hallucibot_guard.retrieval.local import LocalSettings
from hallucibot_guard.retrieval.pgvector import PgvectorSettings

RetrieverSettings = Annotated[
    LocalSettings | HttpSettings | PgvectorSettings, Field(discriminator="type")
]
