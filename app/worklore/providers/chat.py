"""A language model behind an OpenAI-compatible endpoint. Worklore works without one."""

from typing import Protocol

from pydantic import BaseModel, Field

from worklore.core.errors import StartupError
from worklore.providers.endpoint import Endpoint
from worklore.providers.settings import ModelSettings
from worklore.providers.tokens import well_formed


class Chat(Protocol):
    def complete(self, instructions: str, prompt: str) -> str:
        """The model's whole answer, or `Unavailable`. Users' text belongs in `prompt` alone."""

    def close(self) -> None: ...


def open_chat(settings: ModelSettings) -> Chat | None:
    """The configured model, if any. It is not called until it is needed."""
    url, model = settings.chat_url, settings.chat_model
    if not url and not model:
        return None
    if not url or not model:
        raise StartupError(
            "A chat model needs WORKLORE_CHAT_URL and WORKLORE_CHAT_MODEL. Set both, or neither."
        )
    endpoint = Endpoint(
        "chat", url, "/chat/completions", settings.chat_api_key, settings.chat_timeout
    )
    return _RemoteChat(endpoint, model)


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Reply(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _RemoteChat:
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self._endpoint = endpoint
        self._model = model

    def complete(self, instructions: str, prompt: str) -> str:
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": well_formed(prompt)},
        ]
        reply = self._endpoint.post({"model": self._model, "messages": messages}, _Reply)
        choice = reply.choices[0]
        if choice.message.content is None or choice.finish_reason in ("length", "content_filter"):
            raise self._endpoint.failure("did not give a whole answer", "MODEL")
        return choice.message.content

    def close(self) -> None:
        self._endpoint.close()
