"""Keeps a run under its caps, counting the calls in flight at the most that they could cost.

A request counts as one call, and as one more each time it is sent again after a reply that was
lost or a server's error, since that one may be billed. An attempt that the server turned down is
free.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import astuple, dataclass

from ablato.chat import Request
from ablato.errors import Cure, EmbeddingError
from ablato.models.completion import Tokens
from ablato.models.faults import REFUSED_FOR_GOOD, LostReplyError
from ablato.models.prices import ASSUMPTION, Price

_CALLS_CAP = "--max-calls (in the editor, ablato.maxCalls)"
_COST_CAP = "--max-cost (in the editor, ablato.maxCost)"
KEPT = "Its replies are kept: run it again to go on."
_TEMPLATE_TOKENS_PER_MESSAGE = 16
_MOST_MEDIA_TOKENS = 50_000


@dataclass(frozen=True, slots=True)
class Limits:
    max_calls: int = 2000
    max_cost: float = 5.0
    concurrency: int | None = None
    """None for the model's default."""
    price: tuple[float, float] | None = None
    """Dollars a million input and output tokens, set by the user."""
    estimated_calls: int | None = None
    """The estimate's ceiling. It counts distinct requests, so retries cannot crowd any out."""
    estimated_cost: float | None = None
    """The estimate's ceiling. Lost replies count against it."""


class CapReachedError(Exception):
    """Says which cap, and how to go on."""


class Budget:
    def __init__(self, limits: Limits, price: Price) -> None:
        self.limits = limits
        self.price = price
        self.lost_replies = 0
        self.embedding_calls = 0
        self._requests = 0
        self._repeats = 0
        self._spent = 0.0
        self._maybe_spent = 0.0
        self._reserved: list[float] = []
        self._queue = asyncio.Lock()
        self._released = asyncio.Event()

    @property
    def cost(self) -> float | None:
        """The dollars spent; None where the price is only assumed."""
        return None if self.price.is_assumed else self._spent

    @property
    def billable(self) -> tuple[int, float]:
        """The calls and dollars that count against the caps, lost replies included."""
        return self._requests + self._repeats, self._spent + self._maybe_spent

    def count_call(self) -> None:
        """Before a request's first attempt."""
        self._require_a_call()
        if self._requests == self.limits.estimated_calls:
            raise _estimate_reached(f"{self._requests} calls")
        self._requests += 1

    def count_repeat(self) -> None:
        """Before the attempt that follows a lost reply."""
        self._require_a_call()
        self._repeats += 1

    @asynccontextmanager
    async def holding(
        self, request: Request, price: Price | None = None
    ) -> AsyncIterator[Callable[[Tokens | None], None]]:
        """Sets aside the most that an attempt can cost, and gives a way to charge what it did."""
        ceiling = most_a_call_can_cost(price or self.price, request)
        async with self._reserving(ceiling, self._most_cost):
            yield lambda tokens: self.charge(tokens, ceiling, price)

    @asynccontextmanager
    async def holding_for_embedding(self, ceiling: float) -> AsyncIterator[Callable[[float], None]]:
        """As `holding`, in dollars. The caps count such a call, though the estimate does not."""
        self.count_repeat()
        self.embedding_calls += 1
        async with self._reserving(ceiling, self.limits.max_cost):
            yield self._spend

    @asynccontextmanager
    async def _reserving(self, ceiling: float, cap: float) -> AsyncIterator[None]:
        """Waits for calls in flight if need be: they mostly cost far less than they reserved."""
        async with self._queue:
            while ceiling and self.billable[1] + sum(self._reserved) + ceiling > cap:
                if not self._reserved:
                    raise self._no_money_for(ceiling)
                self._released.clear()
                await self._released.wait()
            self._reserved.append(ceiling)
        try:
            yield
        except (LostReplyError, EmbeddingError, asyncio.CancelledError) as error:
            self.lost_replies += isinstance(error, LostReplyError)
            self._maybe_spent += ceiling
            raise
        finally:
            self._reserved.remove(ceiling)
            self._released.set()

    def _spend(self, dollars: float) -> None:
        self._spent += dollars

    def charge(self, usage: Tokens | None, reserved: float, price: Price | None = None) -> None:
        """Some gateways count no tokens, or report zeros. Such a call costs what it reserved."""
        is_counted = usage and usage.input_tokens > 0 and min(astuple(usage)) >= 0
        self._spent += (
            (price or self.price).cost(*astuple(usage)) if usage and is_counted else reserved
        )

    @property
    def _most_cost(self) -> float:
        return min(self.limits.max_cost, self.limits.estimated_cost or math.inf)

    def _require_a_call(self) -> None:
        if self._requests + self._repeats >= self.limits.max_calls:
            raise _cap_reached(f"{self.limits.max_calls} calls", _CALLS_CAP)

    def _no_money_for(self, cost: float) -> CapReachedError:
        cap = self.limits.max_cost
        if self.price.is_assumed:
            stop = "The cap leaves no room for one call." if cost > cap else KEPT
            return CapReachedError(
                f"The run stopped at its cap of ${cap:g}. {ASSUMPTION} Or raise {_COST_CAP}. {stop}"
            )
        if cost > cap:
            return CapReachedError(
                f"One call could cost ${cost:.2g}, more than the run's cap of ${cap:g}. "
                f"Lower max_tokens, or raise {_COST_CAP}."
            )
        if self._most_cost < cap:
            return _estimate_reached(f"${self._most_cost:.2g}")
        return _cap_reached(f"${cap:g}", _COST_CAP)


def most_a_call_can_cost(price: Price, request: Request) -> float:
    # No token is shorter than a byte, and no input costs more than one written to the cache.
    tokens = request.most_tool_tokens + sum(
        len(message.content.encode("utf-8", "surrogatepass"))
        + _TEMPLATE_TOKENS_PER_MESSAGE * (1 + 2 * len(message.tool_calls))
        for message in request.messages
    )
    if request.sent:  # It may hold images and files, whose tokens are far fewer than their bytes.
        tokens = max(tokens, min(len(request.sent.body), tokens + _MOST_MEDIA_TOKENS))
    return max(
        price.cost(tokens, request.max_tokens),
        price.cost(tokens, request.max_tokens, cache_write_tokens=tokens),
    )


def _cap_reached(cap: str, setting: str) -> CapReachedError:
    return CapReachedError(
        f"The run stopped at its cap of {cap}. "
        f"Its replies are kept: run it again to go on, or raise {setting}."
    )


def _estimate_reached(ceiling: str) -> CapReachedError:
    return CapReachedError(f"The run stopped at the ceiling of its estimate, {ceiling}. {KEPT}")


def cure_for(incomplete: str) -> Cure:
    """For a job that ended early with this message."""
    if REFUSED_FOR_GOOD in incomplete:
        return "model"
    return "calls" if _CALLS_CAP in incomplete else "cost" if _COST_CAP in incomplete else "again"
