"""Turns logged conversations into scenarios: one for each turn of the assistant's."""

import hashlib
import heapq
import json
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ablato.chat import Message, Reply, Tool
from ablato.errors import InputError
from ablato.prompt.scenarios.log_shapes import SHAPES, Exchange, exchanges_in
from ablato.prompt.scenarios.reading import is_written_scenario
from ablato.prompt.scenarios.transcripts import Event, exchanges_of, is_event
from ablato.prompt.settings.tools import logged_tools
from ablato.prompt.types import LoggedReply, LoggedTurn, Scenario
from ablato.text.secrets import crossed_out, masked
from ablato.text.yaml_document import as_mapping
from ablato.wire.conversations import read_conversation

MOST_TURNS = 3000
"""A longer log is sampled."""
_LONGEST_HISTORY = 200_000
_TURNS_AHEAD = 2
_RECORDS_THAT_TELL = 20
_OWN_KEYS = frozenset({"name", "rules", "vars", "expected"})
_BROKEN = "broken JSON"

Record = tuple[int, object]
"""Its number, and its value; None where that is not JSON."""


@dataclass(frozen=True)
class Log:
    scenarios: tuple[Scenario, ...] = ()
    tools: tuple[Tool, ...] = ()
    replies: tuple[LoggedReply, ...] = ()
    notes: tuple[str, ...] = ()
    """What was skipped, or sampled."""


def is_log(records: Iterable[Record], variables: Collection[str]) -> bool:
    """False where the first records are mostly scenarios as people write them."""
    values = [value for _, value in islice(records, _RECORDS_THAT_TELL)]
    logged = [x for x in values if _is_logged(x, variables)]
    written = [x for x in values if x not in logged and is_written_scenario(x, variables)]
    return bool(values) and len(logged) >= len(written)


def read_log(name: str, records: Iterable[Record], variables: Collection[str] = ()) -> Log:
    """Raises InputError if nothing in it can be used."""
    reader = _Reader(name)
    events: list[Event] = []
    for number, value in records:
        record = as_mapping(value)
        if is_event(record):
            events.append((number, record))
        elif (exchanges := exchanges_in(record, variables)) is not None:
            for exchange in exchanges:
                reader.add(number, exchange)
        elif value is None or "type" not in record:  # A transcript has many other kinds of event.
            reader.skipped[_BROKEN if value is None else "no known shape"].append(number)
    for number, exchange in exchanges_of(events):
        reader.add(number, exchange)

    notes = [
        f"Skipped {len(numbers):,} of the records in {name}, with {why}. "
        f"The first is number {min(numbers)}."
        for why, numbers in reader.skipped.items()
    ]
    if not reader.kept:
        raise InputError(
            f"{name} holds no usable record. Ablato reads its own scenarios, {SHAPES}. "
            f"{' '.join(notes)}".rstrip()
        )
    if len(reader.seen) > MOST_TURNS:
        notes.append(
            f"{name} holds {len(reader.seen):,} turns: a sample of {MOST_TURNS:,} is used."
        )
    turns = sorted(reader.kept, key=lambda turn: turn.order)
    scenarios = tuple(_scenario(name, turn) for turn in turns)
    return Log(scenarios, tuple(reader.tools.values()), reader.replies.sample(), tuple(notes))


class _Turn(NamedTuple):
    key: int
    """A hash of all that came before it. The largest are kept, which makes a random sample."""
    order: int
    record: int
    position: int
    conversation: list[Message]
    is_values: bool


class _Replies:
    """A sample of the replies. A log of requests repeats each one in the history of the next."""

    def __init__(self) -> None:
        self._kept: list[tuple[bytes, int, LoggedReply]] = []
        self._ended_records: dict[bytes, int] = {}
        """For each reply seen at some point of a conversation, how many records it ended."""

    def add(self, before: int, logged: LoggedReply, ends_record: bool) -> None:
        said = f"{before} {logged.reply} {hash(logged.instructions)}".encode(errors="replace")
        key = hashlib.blake2b(said, digest_size=8).digest()
        ended = self._ended_records.get(key)
        self._ended_records[key] = (ended or 0) + ends_record
        if ended is None or (ended and ends_record):
            lot = hashlib.blake2b(f"{logged.record} {before}".encode(), digest_size=8).digest()
            keep = heapq.heappush if len(self._kept) < MOST_TURNS else heapq.heappushpop
            keep(self._kept, (lot, id(logged), logged))

    def sample(self) -> tuple[LoggedReply, ...]:
        return tuple(sorted((x for *_, x in self._kept), key=lambda x: (x.record, x.turn)))


class _Reader:
    def __init__(self, name: str) -> None:
        self._name = name
        self.replies = _Replies()
        self.kept: list[_Turn] = []
        self.seen: set[int] = set()
        self.tools: dict[str, Tool] = {}
        self.skipped: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, number: int, exchange: Exchange) -> None:
        if exchange.fault:
            self.skipped[exchange.fault].append(number)
            return
        messages = exchange.messages
        if exchange.values is not None:  # They stand as a first message, to be hashed and sampled.
            messages = [{"role": "user", "content": dict(exchange.values)}, *messages[-1:]]
        whole = read_conversation(messages)
        conversation, instructions = (
            whole.messages[: whole.sendable],
            sys.intern(whole.instructions),
        )
        if whole.fault:
            self.skipped[whole.fault].append(number)
        for tool in logged_tools(exchange.tools, self.tools):
            self.tools[tool.name] = tool
        roles = [message.role for message in whole.messages[: whole.sendable + 1]]
        is_open = exchange.awaits_reply or "assistant" not in roles
        roles += ["assistant"] * (is_open and not whole.fault)
        before, size = hashlib.blake2b(digest_size=8), 0
        for position, message in enumerate(conversation[: len(roles) - 1], 1):
            before.update(f"{message.role} {message.content}\0".encode(errors="replace"))
            size += len(message.content)
            if size > _LONGEST_HISTORY:
                self.skipped[f"turns past {_LONGEST_HISTORY:,} characters"].append(number)
                return
            key = int.from_bytes(before.digest())
            is_turn = roles[position] == "assistant" != message.role
            if is_turn and key not in self.seen:
                self.seen.add(key)
                keep = heapq.heappush if len(self.kept) < MOST_TURNS else heapq.heappushpop
                keep(
                    self.kept,
                    _Turn(
                        key,
                        len(self.seen),
                        number,
                        position,
                        conversation,
                        exchange.values is not None,
                    ),
                )
            if is_turn and position < len(conversation):
                said, turn = conversation[position], roles[:position].count("assistant") + 1
                reply = Reply(said.text, tool_calls=said.tool_calls)
                logged = LoggedReply(self._name, number, turn, reply, instructions)
                self.replies.add(key, logged, "assistant" not in roles[position + 1 :])


def _scenario(name: str, turn: _Turn) -> Scenario:
    """Named by its place, so that no result or record repeats a customer's words."""
    *history, last = map(_without_keys, turn.conversation[: turn.position])
    replies = [x for x in turn.conversation[turn.position :] if x.role == "assistant"]
    calls = (call.name for reply in replies[:_TURNS_AHEAD] for call in reply.tool_calls)
    number = 1 + sum(message.role == "assistant" for message in history)
    return Scenario(
        f"{name}:{turn.record} turn {number}",
        last.text if last.role == "user" and not turn.is_values else None,
        json.loads(crossed_out(turn.conversation[0].text)) if turn.is_values else {},
        history=tuple(history if last.role == "user" else (*history, last)),
        logged=LoggedTurn(turn.key, masked(replies[0].content) if replies else "", tuple(calls)),
    )


@lru_cache(maxsize=1024)  # The turns of a conversation share its messages.
def _without_keys(message: Message) -> Message:
    calls = tuple(replace(call, arguments=masked(call.arguments)) for call in message.tool_calls)
    return Message(message.role, masked(message.text), calls, thinking=masked(message.thinking))


def _is_logged(value: object, variables: Collection[str]) -> bool:
    record = as_mapping(value)
    if "messages" in record and record.keys() & _OWN_KEYS:
        return False
    return is_event(record) or exchanges_in(record, variables) is not None
