"""An example agent: it passes claims on and lists them. Run it with `python -m citewire.agent KEY_FILE [PORT]`."""

import argparse
import json
import socket

import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from starlette.applications import Starlette

from .a2a import EXTENSION, SigningExecutor
from .envelopes import envelope_error
from .hop import Hop
from .signatures import Key


async def list_claims(hop: Hop, _instruction: str) -> str:
    return "\n\n".join(envelope["claim"] for envelope in hop.envelopes if not envelope_error(envelope))


def serve(name: str, key: Key, executor: AgentExecutor, port: int = 0) -> None:
    """Serves an executor on loopback over JSON-RPC and HTTP+JSON, after printing its URL and public key."""
    listener = socket.create_server(("127.0.0.1", port))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    card = AgentCard(
        name=name,
        description="Passes cited claims on, and signs for them.",
        version="1.0.0",
        supported_interfaces=[
            AgentInterface(url=url, protocol_binding=binding, protocol_version="1.0")
            for binding in ("JSONRPC", "HTTP+JSON")
        ],
        capabilities=AgentCapabilities(streaming=True, extensions=[EXTENSION]),
        default_input_modes=["text/plain", "application/json"],
        default_output_modes=["text/plain", "application/json"],
        skills=[AgentSkill(id="list", name="List claims", description="Lists the claims sent.", tags=["citations"])],
    )
    handler = DefaultRequestHandler(executor, InMemoryTaskStore(), card)
    routes = [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/"), *create_rest_routes(handler)]
    print(json.dumps({"url": url, "key": key.public}), flush=True)
    uvicorn.Server(uvicorn.Config(Starlette(routes=routes), log_level="warning")).run([listener])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serves an A2A agent that signs for the claims sent to it.")
    parser.add_argument("key_file", help="a JWK, made if it does not exist")
    parser.add_argument("port", type=int, nargs="?", default=0)
    options = parser.parse_args()
    own = Key.load(options.key_file)
    serve("python-agent", own, SigningExecutor("python-agent", own, list_claims), options.port)
