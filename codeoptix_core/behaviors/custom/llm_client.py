"""A client for any server that speaks OpenAI's chat API. It needs the `llm` extra."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from codeoptix_core.model.errors import InputError

KEY_VARIABLE = "CODEOPTIX_LLM_API_KEY"
_LONGEST_REPLY_TOKENS = 4000


class ModelError(InputError):
    """The model gave no usable answer. The message never quotes the server."""


@dataclass(frozen=True, slots=True)
class OpenAICompatibleClient:
    """`structured` asks the server to hold replies to a JSON schema, which some cannot."""

    base_url: str
    model: str
    timeout: float = 120
    structured: bool = True

    def chat_completion(
        self,
        messages: Sequence[Any],
        model: str | None = None,
        schema: Mapping[str, Any] | None = None,
    ) -> str:
        try:
            import openai
        except ImportError as error:
            raise ModelError("A model needs: pip install 'codeoptix-review[llm]'") from error
        options: dict[str, Any] = {"max_completion_tokens": _LONGEST_REPLY_TOKENS}
        if schema and self.structured:
            described = {"name": "reply", "schema": schema, "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": described}
        # Always given, or else the library would send OPENAI_API_KEY to whichever server this is.
        key = os.environ.get(KEY_VARIABLE) or "none"
        try:
            with openai.OpenAI(
                base_url=self.base_url, api_key=key, timeout=self.timeout, max_retries=1
            ) as client:
                reply = client.chat.completions.create(
                    model=model or self.model, messages=messages, **options
                )
        except openai.APITimeoutError as error:
            raise ModelError(f"The model did not answer in {self.timeout:g} seconds.") from error
        except openai.APIConnectionError as error:
            raise ModelError("The model's server could not be reached.") from error
        except openai.APIStatusError as error:
            raise ModelError(_refusal(error.status_code)) from error
        except ValueError as error:
            raise ModelError("The model's server did not answer with a chat completion.") from error
        return text_of(reply)


def _refusal(status: int) -> str:
    causes = {
        400: "Lower `budget` if its context is small, or set `structured: false`.",
        401: f"Set {KEY_VARIABLE} to a key that it accepts.",
        404: "Check `base_url`, which usually ends in /v1, and `model`.",
        429: "Its rate limit was reached: score again later.",
    }
    return f"The model's server answered with status {status}. {causes.get(status, '')}".strip()


def text_of(reply: Any) -> str:
    """Take the text from what a client returns: a string, or a completion as OpenAI shapes it."""

    def part(whole: Any, name: str) -> Any:
        return whole[name] if isinstance(whole, Mapping) else getattr(whole, name)

    try:
        choice = None if isinstance(reply, str) else part(reply, "choices")[0]
        text = part(part(choice, "message"), "content") if choice else reply
    except (AttributeError, LookupError, TypeError):
        text = None
    if not isinstance(text, str):
        raise ModelError("The model's reply holds no text.")
    return text
