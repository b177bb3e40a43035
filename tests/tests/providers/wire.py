"""Checks recorded exchanges against the makers' SDKs. Nothing is sent anywhere."""

import json
import sys
import typing

import anthropic
import openai
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from pydantic import BaseModel, TypeAdapter
from typesafe_sdk import constants as typesafe
from typesafe_sdk._core.constants import SYSTEM_ONE_PATH
from typesafe_sdk._schemas.models import SystemOneRequest, SystemOneResponse


def plain(value):
    """Back to JSON. Lists in the SDKs' requests are validated only as they are walked."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_unset=True)
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, typing.Iterable) and not isinstance(value, str):
        return [plain(inner) for inner in value]
    return value


def fits(wire_type, value):
    """A field that the type does not know is lost on the way back, so it fails too."""
    adapter = TypeAdapter(wire_type)
    back = plain(adapter.validate_python(value))
    assert back == value, f"{wire_type.__name__} makes\n{back}\nof\n{value}"


with open(sys.argv[1]) as file:
    log = json.load(file)
claude = anthropic.Anthropic(api_key=log["key"], auth_token=None)
version = {"anthropic-version": claude.default_headers["anthropic-version"]}
apis = {
    SYSTEM_ONE_PATH: (SystemOneRequest, SystemOneResponse, {"Authorization": f"Bearer {log['key']}"}),
    "/v1/messages": (MessageCreateParamsNonStreaming, anthropic.types.Message, claude._api_key_auth | version),
    "/v1/chat/completions": (CompletionCreateParamsNonStreaming, ChatCompletion, openai.OpenAI(api_key=log["key"]).auth_headers),
}
models = {SYSTEM_ONE_PATH: [typesafe.DEFAULT_MODEL], "/v1/messages": typing.get_args(typing.get_args(anthropic.types.Model)[0])}

assert {exchange["path"] for exchange in log["exchanges"]} == set(apis)
for exchange in log["exchanges"]:
    path, body = exchange["path"], exchange["body"]
    request, reply, headers = apis[path]
    fits(request, body)
    fits(reply, exchange["reply"])
    assert headers and all(exchange["headers"].get(name.lower()) == value for name, value in headers.items()), path
    assert path not in models or body["model"] in models[path], body["model"]
print(f"{len(log['exchanges'])} exchanges fit the SDKs' types")
