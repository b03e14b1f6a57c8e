"""Parcels on the official A2A SDK. Needs the `a2a` extra."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from a2a.helpers import get_data_parts, get_text_parts, new_data_part, new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.types import AgentExtension, Message, Part, Task

from . import EXTENSION_URI
from .envelopes import envelopes_in
from .hop import Hop, Parcel
from .signatures import Key

EXTENSION = AgentExtension(uri=EXTENSION_URI, description="Passes citation envelopes on, and signs a receipt.")


def _data_of(parts: Sequence[Part]) -> list[Any]:
    return [item for value in get_data_parts(parts) for item in (value if isinstance(value, list) else [value])]


def parcel_of(carrier: Message | Task) -> Parcel:
    is_task = isinstance(carrier, Task)
    holders = (list(carrier.artifacts) or [carrier.status.message]) if is_task else [carrier]
    texts = ["".join(get_text_parts(holder.parts)) for holder in holders]
    data = [value for holder in holders for value in _data_of(holder.parts)]
    if is_task and carrier.artifacts:
        data += [value for value in _data_of(carrier.status.message.parts) if envelopes_in([value])]
    address = {"task_id": carrier.id} if is_task else {"message_id": carrier.message_id}
    return Parcel("\n\n".join(filter(None, texts)), data, **address)


def parts_of(parcel: Parcel) -> list[Part]:
    text = [new_text_part(parcel.text)] if parcel.text else []
    return text + [new_data_part(value, media_type="application/json") for value in parcel.data]


class SigningExecutor(AgentExecutor):
    """Runs `work(hop, instruction)`, and answers with the text that it returns, the hop's envelopes and a receipt."""

    def __init__(self, agent: str, key: Key, work: Callable[[Hop, str], Awaitable[str]]) -> None:
        self._agent, self._key, self._work = agent, key, work

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        task = context.current_task or new_task_from_user_message(context.message)
        await event_queue.enqueue_event(task)
        hop = Hop(self._agent, self._key, task.id)
        received = parcel_of(context.message)
        hop.receive(received)
        answer = hop.emit(await self._work(hop, received.text))
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.add_artifact(parts_of(answer), name="answer", last_chunk=True, extensions=[EXTENSION_URI])
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()
