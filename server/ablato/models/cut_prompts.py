"""Ollama cuts a long prompt without saying so, and each lost segment would seem to do nothing.

Its count of tokens shows that, but some versions also leave cached tokens out of the count.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from uuid import uuid4

import regex

from ablato.chat import Request
from ablato.errors import SetupError
from ablato.models.completion import Completion, Tokens
from ablato.models.provider import ModelName

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}"
# Tokenizers split text at about these places first, so each piece is a token or more.
_PIECE = regex.compile(
    rf"[{_UNSPACED}]{{1,4}}|[\p{{P}}\p{{S}}]?[\p{{L}}\p{{M}}]+|\d{{1,3}}|[\p{{P}}\p{{S}}]+"
)
_MARGIN = 0.8  # a few pieces do merge, such as the halves of "don't"
_FITS_ANY_CONTEXT = 500


def counts_whole_prompt(request: Request, usage: Tokens | None) -> bool:
    if usage is None or not usage.input_tokens:
        return True
    read = usage.input_tokens
    if usage.cache_read_tokens > read:  # this server counts the cached part apart
        read += usage.cache_read_tokens
    pieces = _pieces(request)
    return pieces <= _FITS_ANY_CONTEXT or read >= pieces * _MARGIN


class CutCheck:
    def __init__(self, model: ModelName) -> None:
        self._model, self._largest_whole, self._asking = model, 0, asyncio.Lock()

    async def refuse_if_cut(
        self, request: Request, complete: Callable[[Request], Awaitable[Completion]]
    ) -> None:
        """For a request with a low count. Asks again with a first word that no cache holds."""
        async with self._asking:
            if (pieces := _pieces(request)) <= self._largest_whole:
                return
            first, *rest = request.messages
            messages = (replace(first, text=f"{uuid4().hex[:8]}\n{first.text}"), *rest)
            probe = await complete(replace(request, messages=messages, max_tokens=1))
            if probe.usage and not probe.counts_whole_prompt:
                raise SetupError(
                    f"The server of {self._model} cut the prompt: it read "
                    f"{probe.usage.input_tokens:,} tokens of about {pieces:,} or more. "
                    f"{self._model.provider.cure_if_cut}, or shorten the prompt."
                )
            self._largest_whole = pieces


def _pieces(request: Request) -> int:
    return sum(len(_PIECE.findall(message.text)) for message in request.messages)
