"""Drops a sentence's asides, and spells its turns of phrase in the few ways that are read."""

from ablato.rules.patterns import lazy
from ablato.rules.reading import vocabulary as known
from ablato.rules.reading.quantity import NUMBER

_SIMPLER = tuple(
    (lazy(pattern), replacement)
    for pattern, replacement in (
        # Asides, which change nothing.
        (
            r",? ?\b(?:even (?:if|when)|as (?:if|though)|regardless of|no matter|whatever"
            r"|même s(?:i|'ils?)"
            r"|quel(?:le)?s? que soi\w+|based on|given) [^,;]*",
            "",
        ),
        (
            r",? (?:because|since|so that|as (?:your|the|it|they) \w+ (?:will|is|are)|parce que"
            r"|car) .*",
            "",
        ),
        (
            r"(?<!sure)(?<!ber)(?<!try) (?:to (?:avoid|keep|ensure|save|express)|for (?:clarity"
            r"|brevity)|afin d[e']).*",
            "",
        ),
        (
            r",? ?\b(?:at all times|at all|under any circumstances|of any kind|at any time"
            r"|(?:and )?nothing (?:else|more)|(?:et )?rien d'autre|at least (?:once|twice)"
            r"|(?:is|are) (?:allowed|permitted)$|when(?:ever)? (?:answering|responding|replying"
            r"|you (?:answer|reply|respond))(?=,|$)"
            r"|(?:and )?no other languages?(?: (?:is|are) allowed)?|tout au long)\b",
            "",
        ),
        (rf"((?:answer|respond|reply|speak|réponds|répondez)(?: to)?) {known.READER}", r"\1"),
        (r"(answer|respond to)(?:'s)? (?:(?:all|every|the|any) )?(?:questions?|messages?)", r"\1"),
        (
            r"\b(be|stay|keep (?:it|\w+ \w+s)|sois|soyez) (?:very )?[a-z]+(?=,| ?:| and | et | \()",
            r"\1",
        ),
        (r"^to make it \w+, |^for (?:an?|some) [\w ]{1,30}, (?=write an? )", ""),
        (r"^i want (?:the|your) (\w+) to ", r"your \1 must "),
        # In "Use this JSON to write a post", it is the input.
        (
            r"^use (?:this|the) (?:(?!format|schema|structure)\S+ ){0,3}?json(?: (?!format|schema"
            r"|structure)\S+)? to ",
            "",
        ),
        # "Not in every reply" allows it in some.
        (r"^(?:do not|don't|ne|n')\b.* (?:in|[àa]|dans) (?:every|each|chaque) .*", ""),
        # Other ways to say "only" and "never".
        (rf"^((?:in|dans|en) (?:{known.REPLY}|{NUMBER} \w+(?: or \w+)?)), (.*)", r"\2 \1"),
        (r"^(?:(?:you )?then|that means|because of this,|therefore,?) ", ""),
        (r"^(?:you|the|your|replies|responses|answers)\b[^,]{1,80}, so (?!that)", ""),
        (r"^there is (?=an? (?:\w+ )?limit)", "keep "),
        (rf" to (?:an? |the )?{known.READER}$", ""),
        (r"\bfree of\b", "without"),
        (r"^(aucune? \w+) ne doit", r"\1"),
        (r"^n(?:e |')(\w+) qu(?:e |')", r"\1 "),
        (
            r"^(?:do not|don't|never) \w+ (?:anything|any \w+(?: \w+)?) "
            r"(?:other than|but|except|outside(?: of)?|before or after) ",
            "output ",
        ),
        (
            r"\b(?:(?:and )?(?:with|use) no(?! (?:more|fewer|less))|instead of|rather than)\b",
            "without",
        ),
        (r"^without\b", "no"),
        (r"\b(\w+)-free\b|^(\w+): (?:none|no|never)$", r"without \1\2"),
        (r"\b(?:use|write|in) (?:\w+ )?(?:paragraphs|sentences)(?= without)", "use prose"),
        (r"^(?:forbidden|banned|prohibited) (\w+)", r"never use the \1"),
        (
            r"(^|[,;:(—–] ?| - |\b(?:and|but|so|et|to|always|please|must"
            r"|should) )(?:no\b(?! (?:more|longer|fewer|less|need)\b)"
            r"|avoid\b(?! [\w-]+ing\b)|(?:pas|jamais) d(?:e\b|')|aucune?\b) ?",
            r"\1do not use ",
        ),
        (
            r"(^|, |\b(?:and|et|que) )((?:the words \w+ and )?(?:(?!and |et |que "
            r"|ne |if |when |you )[^ ,:]+ ){1,8}?)"
            r"(?:(?:must|should|shall|will|can) ?(?:not|never)|(?:ca|should|must|does)n't"
            r"|ne (\w+) (?:pas|jamais)) ",
            r"\1never \2\3 ",
        ),
    )
)


def simplified(text: str) -> str:
    for pattern, replacement in _SIMPLER:
        text = pattern().sub(replacement, text).strip(" ,")
    return text
