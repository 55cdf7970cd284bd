"""A LangGraph assistant that remembers each user, and knows what their workspace knows.

    worklore apply examples/org.yaml
    WORKLORE_KEY=$(worklore key create assistant) python examples/langgraph_assistant.py

It runs without a model: `assistant` takes any LangChain chat model, and by default answers with
the system prompt that the model would have been given.
"""

from dataclasses import dataclass
from uuid import uuid4

from langchain_core.messages import AIMessage, SystemMessage
from langchain_core.runnables import RunnableLambda
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.runtime import Runtime

from worklore import Worklore
from worklore.integrations.langgraph import WorkloreStore

ECHO = RunnableLambda(lambda messages: AIMessage(messages[0].text))


@dataclass
class Context:
    user: str


def assistant(lore: Worklore, model=ECHO):
    def take_note(state: MessagesState, runtime: Runtime[Context]):
        """Plain LangGraph: nothing here is particular to Worklore."""
        note = state["messages"][-1].text.removeprefix("Remember: ")
        runtime.store.put(("memories", runtime.context.user), str(uuid4()), {"text": note})
        return {"messages": [AIMessage("Noted.")]}

    def answer(state: MessagesState, runtime: Runtime[Context]):
        """One call adds the guidelines and the team's knowledge to what the store holds."""
        known = lore.acting_for(runtime.context.user).prompt(state["messages"][-1].text)
        return {"messages": [model.invoke([SystemMessage(known), *state["messages"]])]}

    def choose(state: MessagesState):
        return "take_note" if state["messages"][-1].text.startswith("Remember: ") else "answer"

    graph = StateGraph(MessagesState, context_schema=Context)
    graph.add_node(take_note).add_node(answer).add_conditional_edges(START, choose)
    organization = lore.whoami().organization.path
    return graph.compile(store=WorkloreStore({("memories", "{user}"): organization}, client=lore))


if __name__ == "__main__":
    graph = assistant(Worklore())
    for user, text in [
        ("ana", "Remember: I want invoice amounts in euros."),
        ("ana", "How should I lay out this invoice?"),
        ("rev", "How should I lay out this invoice?"),
    ]:
        reply = graph.invoke({"messages": [text]}, context=Context(user))["messages"][-1]
        print(f"{user}: {text}\n{reply.text}\n")
