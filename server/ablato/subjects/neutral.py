"""Neutral edits: sentences that ask for nothing, and so reroll whatever is mere chance.

A model at temperature 0 gives one reply to one prompt. Each draw has an edit of its own, which
makes its reply a sample of its own, even where a whole prompt shares a habit.
"""

import json
import random
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from ablato.chat import Reply, Request
from ablato.prompt import Prompt, Scenario, Variant
from ablato.rules import detect_language
from ablato.subjects.asking import Asker
from ablato.wire.prose import USER, extend_system
from ablato.wire.requests import request_of

# None may hint at a tone, a length or a topic. They are part of the keys of stored replies.
_SENTENCES = {
    "en": (
        "This line is part of the text.",
        "These notes were written down earlier.",
        "This text has been saved.",
        "This page is kept on file.",
        "The notes are in no special order.",
        "This is the current version.",
        "A copy of these notes exists.",
        "This text was typed in.",
        "These lines belong together.",
        "This document has been read before.",
        "The wording here is the usual one.",
        "This sentence is one of several.",
    ),
    "fr": (
        "Cette ligne fait partie du texte.",
        "Ces notes ont été écrites plus tôt.",
        "Ce texte a été enregistré.",
        "Cette page est archivée.",
        "Les notes ne suivent aucun ordre précis.",
        "Ceci est la version actuelle.",
        "Il existe une copie de ces notes.",
        "Ce texte a été saisi au clavier.",
        "Ces lignes vont ensemble.",
        "Ce document a déjà été lu.",
        "La formulation est celle d'usage.",
        "Cette phrase en est une parmi d'autres.",
    ),
    "es": (
        "Esta línea forma parte del texto.",
        "Este texto se ha guardado.",
        "Esta es la versión actual.",
        "Existe una copia de estas notas.",
    ),
    "de": (
        "Diese Zeile gehört zum Text.",
        "Dieser Text wurde gespeichert.",
        "Dies ist die aktuelle Fassung.",
        "Von diesen Notizen gibt es eine Kopie.",
    ),
    "it": (
        "Questa riga fa parte del testo.",
        "Questo testo è stato salvato.",
        "Questa è la versione attuale.",
        "Esiste una copia di queste note.",
    ),
    "pt": (
        "Esta linha faz parte do texto.",
        "Este texto foi guardado.",
        "Esta é a versão atual.",
        "Existe uma cópia destas notas.",
    ),
    "zh": ("这一行是文本的一部分。", "此文本已保存。", "这是当前版本。", "这些笔记有一份副本。"),
    "ja": (
        "この行は本文の一部です。",
        "この文は保存済みです。",
        "これは現行版です。",
        "写しがあります。",
    ),
}


def neutral_sentences(prompt: Prompt) -> Sequence[str]:
    language = detect_language(" ".join(segment.text for segment in prompt.segments))
    return _SENTENCES.get(language or "en", _SENTENCES["en"])


def with_neutral_edit(
    asker: Asker, edit: Variant, scenario: Scenario, sentences: Sequence[str], seed: str
) -> tuple[Request, list[str]]:
    """The request, and what was added: last in the system text, behind the cached prefix."""
    request = asker.request(edit, scenario)
    dice = random.Random(f"{seed} {[message.content for message in request.messages]!a}")
    added = dice.sample(sentences, dice.randint(2, 3))
    system = list(takewhile(lambda message: message.instructs, request.messages))
    if system:
        tail = "\n\n" + " ".join(added)
        if sent := request.sent:
            extend_system(body := json.loads(sent.body), tail)
            return request_of(sent.api, sent.path, body), added
        last = replace(system[-1], text=system[-1].text + tail, uncached=len(tail))
        messages = (*system[:-1], last, *request.messages[len(system) :])
        return replace(request, messages=messages), added
    # Inside a template block, an edit might never reach the model.
    prompt = asker.prompt
    segments = prompt.own.segments or [x for x in prompt.segments if x.slot == USER]
    anchors = sorted(range(len(segments)), key=lambda at: not segments[at].conditional)[-1:]
    additions = ((anchor, sentence) for anchor in anchors for sentence in added)
    return asker.request(replace(edit, added=(*edit.added, *additions)), scenario), added


def without_echo(reply: Reply, added: Sequence[str]) -> Reply:
    """A repeated edit is neither noise, nor the effect of a segment."""
    text = reply.text
    for sentence in added:
        text = re.sub(
            rf" ?{re.escape(sentence[:-1])}{re.escape(sentence[-1])}?", "", text, flags=re.I
        )
    return reply if text == reply.text else replace(reply, text=text.strip())
