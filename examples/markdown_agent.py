"""An agent on the official Python SDK that answers in Markdown. It knows nothing of citewire."""

import socket

import uvicorn
from a2a.helpers import new_text_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from starlette.applications import Starlette

# The second figure is wrong: the report says 2,140.
ANSWER = """Islanders founded the cooperative in 1974 ([report](annual-report.md)).

The cooperative now has 4,120 members ([report](annual-report.md))."""


class Answerer(AgentExecutor):
    async def execute(self, context, event_queue):
        await event_queue.enqueue_event(new_text_message(ANSWER))

    async def cancel(self, context, event_queue):
        raise NotImplementedError("It answers at once.")


listener = socket.create_server(("127.0.0.1", 0))
url = f"http://127.0.0.1:{listener.getsockname()[1]}"
card = AgentCard(
    name="ferry-facts",
    description="Answers questions about the ferry.",
    version="1.0.0",
    supported_interfaces=[AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")],
    capabilities=AgentCapabilities(streaming=True),
    default_input_modes=["text/plain"],
    default_output_modes=["text/markdown"],
    skills=[AgentSkill(id="facts", name="Facts", description="States facts.", tags=["ferry"])],
)
handler = DefaultRequestHandler(Answerer(), InMemoryTaskStore(), card)
app = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])
print(url, flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
