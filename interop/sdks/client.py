"""Usage: client.py URL BINDING MESSAGE_JSON. Sends, streams and gets with the official Python SDK, and prints the tasks."""

import asyncio
import json
import sys
import uuid

import grpc
from a2a.client import ClientConfig, create_client
from a2a.types import GetTaskRequest, Message, SendMessageRequest
from google.protobuf.json_format import MessageToDict, Parse


async def hand_off(url, binding, message_json, streaming):
    config = ClientConfig(
        streaming=streaming,
        supported_protocol_bindings=[binding],
        grpc_channel_factory=grpc.aio.insecure_channel,
    )
    message = Parse(message_json, Message())
    message.message_id = str(uuid.uuid4())
    client = await create_client(url, config)
    responses = [response async for response in client.send_message(SendMessageRequest(message=message))]
    task = responses[0].task
    if streaming:
        task = await client.get_task(GetTaskRequest(id=task.id))
    await client.close()
    return MessageToDict(task)


async def main():
    print(json.dumps([await hand_off(*sys.argv[1:], streaming) for streaming in (False, True)]))


asyncio.run(main())
