"""LangChain's retrieval chains through the gateway, which finds the question in each prompt.

pip install langchain-classic langchain-openai
"""

import os

from langchain_classic.chains import ConversationalRetrievalChain, RetrievalQA
from langchain_classic.chains.question_answering.stuff_prompt import PROMPT
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_openai import ChatOpenAI

DOCUMENT = "The Alder bridge opened in 1890. Ada Moor designed it."
QUESTION = "Who designed the Alder bridge?"

llm = ChatOpenAI(
    model=os.environ.get("MODEL", "gpt-4o-mini"),
    base_url=os.environ.get("GATEWAY_URL", "http://127.0.0.1:8080/v1"),
    api_key=os.environ["GATEWAY_KEY"],
)
store = InMemoryVectorStore.from_texts([DOCUMENT], DeterministicFakeEmbedding(size=8))
retriever = store.as_retriever()

for options in (
    {},  # The documents go into the system message.
    {"chain_type_kwargs": {"prompt": PROMPT}},  # One string holds everything.
):
    chain = RetrievalQA.from_chain_type(llm, retriever=retriever, **options)
    print(chain.invoke(QUESTION)["result"])

chat = ConversationalRetrievalChain.from_llm(llm, retriever)
print(chat.invoke({"question": "And when?", "chat_history": [(QUESTION, "Ada Moor.")]})["answer"])
