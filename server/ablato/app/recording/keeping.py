"""From the requests that a command made to recordings in the store: groups, locates, and names."""

import hashlib
import json
import os
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import IO

from ablato.chat import Sent
from ablato.errors import InputError
from ablato.models.provider import ModelName
from ablato.models.proxy.upstreams import recorded_provider
from ablato.prompt import Prompt, Variant
from ablato.prompt.attaching import with_attachments
from ablato.prompt.recordings.cutting import cut
from ablato.prompt.recordings.grouping import Group, group_of, grouped, merged_by_source
from ablato.prompt.recordings.locating import Match, chosen, line_of, matches_of, sieve, words_of
from ablato.prompt.recordings.placing import around, passage_of
from ablato.prompt.recordings.types import RecordedRequest, RecordedText, Recording, Written
from ablato.prompt.types import Slot, Traffic
from ablato.store import Store
from ablato.text.secrets import crossed_out, masked
from ablato.text.spans import Source, Span
from ablato.workspace.addresses import file_key
from ablato.workspace.loading import load_prompt
from ablato.workspace.recordings import name_for, recordings_in
from ablato.workspace.searching import workspace_texts

_MOST_BYTES = 100_000_000
"""Of one prompt's requests. Beyond that a sample is kept."""
_Places = dict[Slot, list[tuple[Span, Match | None]]]


class Spool:
    """Requests wait in a file, so that memory does not grow with their number."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.size = file, 0

    def add(self, model: str, variable: str, request: RecordedRequest) -> None:
        sent = request.sent
        row = (
            model,
            variable,
            request.number,
            sent.api,
            sent.path,
            sent.body,
            request.reply,
            request.called,
        )
        self._file.write(json.dumps(row).encode() + b"\n")
        self.size += 1

    def groups(self) -> Iterator[Group]:
        """One for each request."""
        self._file.seek(offset := 0)
        for line in self._file:
            model, variable, *_, body, _, _ = json.loads(line)
            digest = hashlib.blake2b(body.encode(), digest_size=8).digest()
            yield group_of((model, variable), json.loads(body), digest, offset)
            offset += len(line)

    def at(self, offset: int) -> RecordedRequest:
        self._file.seek(offset)
        _, _, number, api, path, body, reply, called = json.loads(self._file.readline())
        return RecordedRequest(number, Sent(api, path, body), reply, tuple(called))


def keep_prompts(store: Store, spool: Spool, root: Path, command: Sequence[str]) -> dict[Path, int]:
    """The name of each, and its calls. The most called comes first."""
    groups = grouped(spool.groups)
    sentences = {
        x.texts[slot][slice(*span)]
        for x in groups
        for slot in x.texts
        for span in x.sentences(slot)
    }
    sources = (
        Source(str(file), crossed_out(text))
        for file, text in workspace_texts(root, sieve(sentences))
    )
    matches = matches_of(sentences, sources if sentences else ())
    known, kept = dict(_known(root)), dict[Path, int]()
    scripts = tuple(file_key(Path(word)) for word in filter(os.path.isfile, command))
    for group in sorted(merged_by_source(groups, matches.get), key=lambda x: -x.calls[()]):
        if not (places := _places(group, matches)):
            continue
        found = [x for each in places.values() for _, x in each if x]
        home = next((Path(x) for x, _ in _sizes(found).most_common(1)), root / "unlocated")
        path = name_for(home, set(map(_text, found)), known, kept)
        model, variable, *_ = group.target
        endpoint = ModelName(recorded_provider(model.partition("/")[0], variable), "").endpoint
        texts = tuple(_recorded(group, slot, each, path.parent) for slot, each in places.items())
        traffic = Traffic(masked(shlex.join(command)), group.calls[()], variable, endpoint)
        store.recordings.save(
            file_key(path), Recording(model, traffic, texts, scripts), _pool(group, texts, spool)
        )
        kept[path] = group.calls[()]
    return kept


def _known(root: Path) -> Iterator[tuple[Path, Prompt]]:
    for path in recordings_in(root):
        with suppress(InputError):
            yield path, load_prompt(path)


def _places(group: Group, matches: Mapping[str, list[Match]]) -> _Places:
    places: _Places = {}
    for slot, text in group.texts.items():
        if spans := group.sentences(slot):
            between = [len(words_of(text[one[1] : other[0]])) for one, other in pairwise(spans)]
            found = chosen([matches.get(text[slice(*span)], []) for span in spans], between)
            places[slot] = list(zip(spans, found, strict=True))
    return places


def _recorded(
    group: Group, slot: Slot, places: list[tuple[Span, Match | None]], folder: Path
) -> RecordedText:
    def written(match: Match) -> Written:
        file = Path(os.path.relpath(match.source.name, folder)).as_posix()
        words = around(match.source.text, (match.start, match.end))
        return Written(file, line_of(match), _text(match), words)

    sentences = tuple((span, written(match) if match else None) for span, match in places)
    return RecordedText(slot, group.texts[slot], sentences, group.calls[slot] == group.calls[()])


def _pool(group: Group, texts: tuple[RecordedText, ...], spool: Spool) -> Iterator[RecordedRequest]:
    passages = [replace(x, in_file=x.segments) for x, _ in map(passage_of, texts)]
    prompt, size = with_attachments(Prompt("", ""), passages), 0
    for _, offset in sorted(group.sample, reverse=True):
        request = spool.at(offset)
        body = json.loads(request.sent.body)
        cut(prompt, body, Variant(frozenset(range(len(prompt.segments)))))
        rest = " ".join(words_of(json.dumps(body))).encode(errors="replace")
        yield replace(request, key=int.from_bytes(hashlib.blake2b(rest, digest_size=8).digest()))
        if (size := size + len(request.sent.body)) > _MOST_BYTES:
            return


def _sizes(matches: list[Match]) -> Counter[str]:
    sizes = Counter[str]()
    for match in matches:
        sizes[match.source.name] += match.end - match.start
    return sizes


def _text(match: Match) -> str:
    return match.source.text[match.start : match.end]
