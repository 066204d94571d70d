"""A LangChain agent behind the gateway. Its loop knows nothing of the checks.

With `check: {by: auto, on_fail: {action: repair}}`, its tools never see an invented order.
"""

import os

from langchain_classic.agents import AgentExecutor, create_tool_calling_agent
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI


@tool
def get_order(order_id: str) -> dict:
    """Looks up an order."""
    print("get_order", order_id)
    return {"order_id": order_id, "item": "stove", "total": 64.5}


@tool
def refund(order_id: str, amount: float) -> dict:
    """Refunds an order."""
    print("refund", order_id, amount)
    return {"status": "denied", "reason": "outside the return window"}


llm = ChatOpenAI(
    model=os.environ.get("MODEL", "gpt-4o-mini"),
    base_url=os.environ.get("GATEWAY_URL", "http://127.0.0.1:8080/v1"),
    api_key=os.environ["GATEWAY_KEY"],
)
prompt = ChatPromptTemplate([("human", "{input}"), ("placeholder", "{agent_scratchpad}")])
tools = [get_order, refund]
agent = AgentExecutor(agent=create_tool_calling_agent(llm, tools, prompt), tools=tools)
print(agent.invoke({"input": "Please refund order 48213, it came dented."})["output"])
