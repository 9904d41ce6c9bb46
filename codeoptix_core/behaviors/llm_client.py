"""A client for any server that speaks OpenAI's chat API. It needs the `llm` extra.

It speaks HTTP itself. OpenAI's library would add what the OPENAI_* variables hold to each request,
whichever server that goes to.
"""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from codeoptix_core.model.errors import InputError

if TYPE_CHECKING:
    import httpx2

KEY_VARIABLE = "CODEOPTIX_LLM_API_KEY"
DEFAULT_MAX_TOKENS = 4000
_LONGEST_REPLY_MB = 20
_RETRY_SECONDS = 0.5
# Servers differ in their word for a reply that the model itself ended, and some give none.
_FINISHED = {"", "stop", "stop_sequence", "end_turn", "eos", "eos_token"}
_CUT_OFF = {"length", "max_tokens", "model_length"}


class ModelError(InputError):
    """The model gave no usable answer. The message never quotes the server."""


class _PassingError(ModelError):
    """A second try may succeed."""


@dataclass(frozen=True, slots=True)
class OpenAICompatibleClient:
    """`structured` asks the server to hold replies to a JSON schema, which some cannot."""

    base_url: str
    model: str
    timeout: float = 120
    structured: bool = True
    max_tokens: int = DEFAULT_MAX_TOKENS

    def chat_completion(
        self,
        messages: Sequence[Any],
        model: str | None = None,
        schema: Mapping[str, Any] | None = None,
    ) -> str:
        import asyncio
        from concurrent.futures import ThreadPoolExecutor

        if find_spec("httpx2") is None:
            raise ModelError("A model needs: pip install 'codeoptix-review[llm]'")
        request: dict[str, Any] = {
            "model": model or self.model,
            "messages": list(messages),
            "max_completion_tokens": self.max_tokens,
        }
        if schema and self.structured:
            described = {"name": "reply", "schema": schema, "strict": True}
            request["response_format"] = {"type": "json_schema", "json_schema": described}
        # In a thread, because the caller's may have an event loop already, as a notebook's does.
        thread = ThreadPoolExecutor(1)
        exchange = thread.submit(asyncio.run, self._exchange(json.dumps(request)))
        thread.shutdown(wait=False)
        try:
            body = exchange.result()
        except TimeoutError as error:
            raise ModelError(f"The model did not answer in {self.timeout:g} seconds.") from error
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError) as error:
            raise ModelError("The model's server did not answer with a chat completion.") from error
        return text_of(reply)

    async def _exchange(self, request: str) -> bytearray:
        """One limit covers both tries. A limit on each read would not stop a trickle."""
        import asyncio

        import httpx2

        headers = {"Authorization": f"Bearer {_key()}", "Content-Type": "application/json"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=None) as client,
            asyncio.timeout(self.timeout),
        ):
            with suppress(_PassingError):
                return await self._post(client, request)
            await asyncio.sleep(_RETRY_SECONDS)
            return await self._post(client, request)

    async def _post(self, client: "httpx2.AsyncClient", request: str) -> bytearray:
        import httpx2

        url = f"{self.base_url.rstrip('/')}/chat/completions"
        body = bytearray()
        try:
            async with client.stream("POST", url, content=request) as response:
                if not response.is_success:
                    raise _refusal(response.status_code)
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > _LONGEST_REPLY_MB * 2**20:
                        raise ModelError(f"The model's reply is over {_LONGEST_REPLY_MB} MB.")
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise _PassingError("The model's server could not be reached.") from error
        return body


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip() or "none"
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{KEY_VARIABLE} holds a character that no key has.")
    return key


def _refusal(status: int) -> ModelError:
    causes = {
        400: "Lower `budget` or `max_tokens` if its context is small, or set `structured: false`.",
        401: f"Set {KEY_VARIABLE} to a key that it accepts.",
        404: "Check `base_url`, which usually ends in /v1, and `model`.",
        429: "Its rate limit was reached: score again later.",
    }
    moved = "Code is not sent on to another address: correct `base_url`." if status < 400 else ""
    kind = _PassingError if status in (408, 409, 429) or status >= 500 else ModelError
    cause = causes.get(status, moved)
    return kind(f"The model's server answered with status {status}. {cause}".strip())


def text_of(reply: Any) -> str:
    """Take the text from what a client returns: a string, or a completion as OpenAI shapes it."""
    if isinstance(reply, str):
        return reply
    choices = _part(reply, "choices")
    choice = choices[0] if isinstance(choices, Sequence) and choices else None
    message = _part(choice, "message")
    ending = str(_part(choice, "finish_reason") or "").lower()
    if ending in _CUT_OFF:
        raise ModelError("The model's reply was cut off. Raise `max_tokens`, or lower `budget`.")
    if ending == "content_filter" or _part(message, "refusal"):
        raise ModelError("The model's reply was refused, or withheld by a content filter.")
    if ending not in _FINISHED:
        raise ModelError("The model did not finish its reply.")
    if not isinstance(text := _part(message, "content"), str):
        raise ModelError("The model's reply holds no text.")
    return text


def _part(whole: Any, name: str) -> Any:
    return whole.get(name) if isinstance(whole, Mapping) else getattr(whole, name, None)
