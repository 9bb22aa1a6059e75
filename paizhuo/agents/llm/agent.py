"""The `llm:MODEL` player: it prompts the model, and sends an illegal reply back with its error."""

import json
import re
import threading
import time
from collections import Counter
from contextlib import suppress
from typing import Any

from paizhuo import games
from paizhuo.agents import registry
from paizhuo.agents.base import Choice, require_legal_moves
from paizhuo.agents.external.base import ILLEGAL, ExternalAgent, Forfeit, ServiceError
from paizhuo.agents.llm.client import ChatClient
from paizhuo.agents.llm.prompt import Message, build_correction, build_messages, validate_prompt_options
from paizhuo.agents.llm.usage import Usage
from paizhuo.core.errors import NotationError, PaizhuoError, validate_int
from paizhuo.core.move import Move, View

FALLBACKS = ("random", "rule", "net", "forfeit")
MAX_RETRIES = 20
_MAX_MOVE_LENGTH = 200
_LABEL = re.compile(
    r"(?i)^(?:(?:final|my|best) )*(?:move|answer|action|play|出牌|答案|回答|选择)\W*?[:：]|^I (?:will )?play\b"
)
_DECORATION = " \t*`\"'“”「」.。!！<>-#"


class LlmAgent(ExternalAgent):
    """Safe to call from several threads."""

    def __init__(
        self,
        game: str,
        model: str,
        timeout_seconds: float,
        transcript: str | None = None,
        /,
        retries: int = 2,
        fallback: str = "random",
        language: str = "en",
        candidates: int = 0,
        http_retries: int = 6,
        **parameters: Any,
    ) -> None:
        """`parameters`, such as `temperature`, go into each request."""
        validate_prompt_options(language, candidates)
        if fallback not in FALLBACKS:
            raise PaizhuoError(f"fallback must be one of {', '.join(FALLBACKS)}, not {fallback!r}", "bad_player")
        self.name, self._language, self._candidate_count = f"llm:{model}", language, candidates
        self._retry_count, self._transcript = validate_int(retries, "retries", 0, MAX_RETRIES), transcript
        self._fallback = None if fallback == "forfeit" else registry.load_for_few_moves(game, fallback)
        self._net = registry.load_for_few_moves(game, "net") if candidates else None
        http_retries = validate_int(http_retries, "http_retries", 0, MAX_RETRIES)
        self._client = ChatClient(model, timeout_seconds, http_retries, parameters)
        self._usage: Counter[str] = Counter()
        self._lock = threading.Lock()
        self._append_transcript(b"")  # an unwritable path fails before any request

    def request_move(self, view: View) -> Move:
        moves = require_legal_moves(view)
        if len(moves) == 1:
            return moves[0]
        try:
            return self._ask_model(view)
        except Forfeit:
            if self._fallback is None:
                raise
            with self._lock:
                return self._fallback.act(view)

    def rank(self, view: View) -> list[Choice]:
        """Return no choice if the model gives no legal move, so that the fallback earns it no agreement."""
        with suppress(Forfeit):
            best = self._ask_model(view)
            return [Choice(best), *(Choice(move) for move in view.legal_moves if move != best)]
        return []

    def collect_usage(self) -> Usage:
        with self._lock:
            usage, self._usage = self._usage, Counter()
        return dict(usage)

    def close(self) -> None:
        self._client.close()

    def _ask_model(self, view: View) -> Move:
        with self._lock:
            ranking = self._net.rank(view)[: self._candidate_count] if self._net else []
        messages, move = build_messages(view, self._language, [choice.move for choice in ranking]), None
        usage: Counter[str] = Counter(decisions=1)
        try:
            move = self._converse(view, messages, usage)
            return move
        except Forfeit as failure:
            usage.update(failed_decisions=1, timeouts=int(failure.code != ILLEGAL))
            raise
        finally:
            with self._lock:
                self._usage.update(usage)
            turn = {"player": self.name, "game": view.game, "seat": view.seat, "step": len(view.history)}
            entry = {**turn, "messages": messages, "move": move and move.text, **usage}
            self._append_transcript(json.dumps(entry, ensure_ascii=False).encode(errors="replace") + b"\n")

    def _converse(self, view: View, messages: list[Message], usage: Counter[str]) -> Move:
        """Append each reply and correction to `messages`, and its counts to `usage`."""
        while True:
            start_time = time.monotonic()
            text, prompt_tokens, completion_tokens = self._client.request_reply(messages)
            counts: Any = {"seconds": time.monotonic() - start_time, "replies": 1}
            usage.update(counts, prompt_tokens=prompt_tokens, completion_tokens=completion_tokens)
            messages.append({"role": "assistant", "content": text.encode(errors="replace").decode()})
            try:
                return games.get_game_class(view.game).resolve_in_view(view, extract_move_text(text))
            except PaizhuoError as error:
                usage["illegal_replies"] += 1
                if usage["replies"] > self._retry_count:
                    raise Forfeit(f"no legal move in {usage['replies']} replies: {error}", ILLEGAL) from None
                messages.append(build_correction(error, self._language))

    def _append_transcript(self, line: bytes) -> None:
        """One unbuffered append keeps the lines of concurrent workers whole."""
        if self._transcript:
            try:
                with open(self._transcript, "ab", buffering=0) as file:
                    file.write(line)
            except OSError as error:
                raise ServiceError(f"cannot write the transcript {self._transcript}: {error.strerror}") from None


def extract_move_text(reply: str) -> str:
    """Return the last line of `reply` without its label and markup, or the `move` of a JSON object."""
    answer = reply.rpartition("</think>")[2]
    if matches := re.findall(r'"(?:move|action)"\s*:\s*"?([^"}]+)', answer):
        answer = matches[-1]
    lines = [text for line in answer.splitlines() if (text := line.strip(_DECORATION))]
    text = _LABEL.sub("", lines[-1][:_MAX_MOVE_LENGTH]).strip(_DECORATION) if lines else ""
    if not text:  # empty text would be read as a pass
        raise NotationError("the reply names no move", chinese="回答里没有出牌")
    return text
