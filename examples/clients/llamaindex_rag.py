"""LlamaIndex's engines through the gateway, which finds the question in each prompt.

pip install llama-index-core llama-index-llms-openai-like
"""

import os

from llama_index.core import MockEmbedding, Settings, VectorStoreIndex
from llama_index.core.llms import ChatMessage
from llama_index.core.query_engine import CitationQueryEngine
from llama_index.core.schema import TextNode
from llama_index.llms.openai_like import OpenAILike

DOCUMENT = "The Alder bridge opened in 1890. Ada Moor designed it."
QUESTION = "Who designed the Alder bridge?"

Settings.embed_model = MockEmbedding(embed_dim=8)
Settings.llm = OpenAILike(
    model=os.environ.get("MODEL", "gpt-4o-mini"),
    api_base=os.environ.get("GATEWAY_URL", "http://127.0.0.1:8080/v1"),
    api_key=os.environ["GATEWAY_KEY"],
    is_chat_model=True,
)
index = VectorStoreIndex([TextNode(text=DOCUMENT)])

for mode in ("compact", "tree_summarize"):
    print(index.as_query_engine(response_mode=mode).query(QUESTION))
for mode in ("context", "condense_plus_context"):
    print(index.as_chat_engine(chat_mode=mode).chat(QUESTION))
print(CitationQueryEngine.from_args(index).query(QUESTION))

history = [ChatMessage(QUESTION), ChatMessage("Ada Moor.", role="assistant")]
print(index.as_chat_engine(chat_mode="condense_question").chat("And when?", history))
