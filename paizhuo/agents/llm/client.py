"""Requests to an OpenAI-compatible endpoint. Its address and key never appear in an error."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import openai

from paizhuo.agents.external.base import TIMED_OUT, Forfeit, ServiceError
from paizhuo.agents.llm.prompt import Message
from paizhuo.core.errors import PaizhuoError

_MAX_QUOTED_LENGTH = 200


class Reply(NamedTuple):
    text: str
    prompt_tokens: int
    completion_tokens: int


class ChatClient:
    """The official client retries with exponential backoff after a timeout, a 429 or a 5xx."""

    def __init__(self, model: str, timeout_seconds: float, retry_count: int, parameters: dict[str, Any]) -> None:
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (key or os.environ.get("OPENAI_BASE_URL")):
            raise PaizhuoError(
                "an llm player needs OPENAI_API_KEY, or OPENAI_BASE_URL for another server", "bad_player"
            )
        self._model, self._parameters, self._timeout_seconds = model, parameters, timeout_seconds
        try:
            self._client = openai.OpenAI(api_key=key or "unused", timeout=timeout_seconds, max_retries=retry_count)
        except Exception:  # the HTTP library's message would quote the address
            raise PaizhuoError("OPENAI_BASE_URL is not a valid URL", "bad_player") from None

    def request_reply(self, messages: Sequence[Message]) -> Reply:
        """Raise `Forfeit` after a timeout, and `ServiceError` if the endpoint cannot be used."""
        chat_messages: Any = messages
        try:
            response = self._client.chat.completions.create(
                model=self._model, messages=chat_messages, extra_body=self._parameters
            )
            message, usage = response.choices[0].message, response.usage
            token_counts = [int(getattr(usage, name, 0) or 0) for name in Reply._fields[1:]]
            return Reply(str(message.content or message.refusal or ""), *token_counts)
        except openai.APITimeoutError:
            raise Forfeit(f"no answer within {self._timeout_seconds:g} seconds", TIMED_OUT) from None
        except openai.APIConnectionError:
            cause = "cannot connect to the endpoint; check OPENAI_BASE_URL"
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            cause = f"the endpoint answered {error.status_code}; check OPENAI_API_KEY"
        except openai.APIStatusError as error:
            body = error.body.get("message") if isinstance(error.body, dict) else None
            cause = f"the endpoint answered {error.status_code}" + (f": {self._redact_text(str(body))}" if body else "")
        except openai.OpenAIError, ValueError, TypeError, AttributeError, IndexError:
            cause = "the endpoint's answer is no chat completion; check OPENAI_BASE_URL and OPENAI_API_KEY"
        raise ServiceError(f"llm:{self._model}: {cause}")

    def close(self) -> None:
        self._client.close()

    def _redact_text(self, text: str) -> str:
        for secret in (self._client.api_key, str(self._client.base_url).rstrip("/"), self._client.base_url.host):
            text = text.replace(secret, "…")
        return "".join(filter(str.isprintable, text[:_MAX_QUOTED_LENGTH]))
