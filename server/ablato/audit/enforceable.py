"""Hard rules in an instruction file that a permission could enforce, and none does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ablato.audit.claude import ClaudeSettings
from ablato.audit.directives import Directive, directives
from ablato.prompt import Prompt
from ablato.rules.patterns import lazy
from ablato.rules.reading.orders import CLAUSE

_NEVER = rf"{CLAUSE}never (?:[\w-]+(?:,? (?:or|ni|ou)|,) ){{0,4}}"
_OR_OTHERS = r"\w*(?:(?:,? (?:or|ni|ou)|,) [\w-]+){0,4} "
_USE = r"(?:(?:run|use|do|execut|call|lanc|utilis|fai)\w* (?:an? |the |d[e'] ?|un |la commande )?)"
_THE = r"(?:(?:the|any(?:thing)?|an?|les?|la|de|du|contents? of|fi\w+|in|under|dans|to) ){0,4}"
_EXTENSION = r"(?:md|json|ya?ml|toml|lock|sum|txt|env|pem|key|xml|sql|sh|py|[jt]sx?|go|rs|css|html)"
_PATH = (
    r"""[`"]?(?P<path>(?:~/|\./)?(?:\.[a-z][\w.*/-]*|[\w*-]+(?:/[\w.*-]*)+(?<=[/*])"""
    rf"""|[\w*/-]+(?:\.[\w*-]+)*\.{_EXTENSION}|(?<=`)[\w.*-]+/[\w.*/-]+))(?<!\.)(?![\w/(])"""
)
_END = r"(?= (?:without|unless|sans|sauf|yourself)|[.!]?$)"
_COMMANDS = {
    r"force[ -]?push|(?:git )?push\w*(?: \w+)? `?(?:--force(?!-)|-f\b|force\b)|pouss\w+ en force": (
        "git push --force*",
        "git push -f*",
        "git push * --force*",
    ),
    r"(?:git )?reset --hard": ("git reset --hard*",),
    r"rm -rf": ("rm -rf *",),
    r"sudo\b": ("sudo *",),
    r"(?:git )?(?:commit )?(?:with )?`?--no-verify": ("git commit *--no-verify*",),
    r"(?:push|pouss)\w* (?:direct\w+ )?(?:to|sur) (?:the )?`?(main|master)\b": (r"git push * \1",),
    rf"(?:git )?(push|commit)`?{_END}": (r"git \1 *",),
}
_NAMED_COMMAND = lazy(
    rf"{_NEVER}(?:(?:run|execut|lanc)\w* (?:la commande )?`(?=[a-z])"
    rf"|{_USE}`(?=(?:git|gh|npm|npx|yarn|pnpm|pip|docker|kubectl|terraform|curl|wget)[ `]))"
    r"(?P<command>[\w./-]+(?: [\w./:=@-]+){0,5})`"
)
_BY_PATH = {
    "Read": lazy(rf"{_NEVER}(?:read|open|access|cat|li[rs]|ouvr){_OR_OTHERS}{_THE}{_PATH}"),
    "Edit": lazy(rf"{_NEVER}(?:edit|modif|chang|touch|overwrit){_OR_OTHERS}{_THE}{_PATH}"),
}
_WITH_CONSENT = lazy(r"\b(?:without|unless|except|until|sans|sauf)\b")
_SOMETIMES = lazy(
    r"\b(?:if|when|while|during|before|after|si|quand|lorsque|pendant|avant|apres)\b"
    r"|\b(?:in|inside|from|dans) (?:\w+ )?(?:code|tests?|scripts?|dockerfiles?|components?|ci)\b"
)


@dataclass(frozen=True)
class Unenforced:
    directive: Directive
    list_name: Literal["deny", "ask"]
    entries: tuple[str, ...]


@dataclass(frozen=True)
class _Entry:
    tool: str
    pattern: str

    def __str__(self) -> str:
        return f"{self.tool}({self.pattern})"

    def is_enforced(self, claude: ClaudeSettings) -> bool:
        rules = [rule for rule in claude.rules("deny", "ask") if rule.is_honoured]
        examples: tuple[str, ...]
        if self.tool == "Bash":
            bare = " ".join(self.pattern.replace("*", " ").split())
            examples = (bare, f"{bare} origin main", self.pattern.replace("*", "origin"))
            is_covered = any(rule.covers_command(*examples) for rule in rules)
            name = bare.split()[-1]
        else:
            name = self.pattern.removeprefix("./").removesuffix("/**")
            examples = (self.pattern.removeprefix("./").replace("*", "x"),)
            # What may not be read cannot be edited either.
            is_covered = any(rule.covers_path(self.tool, *examples) for rule in rules) or any(
                rule.is_honoured and rule.covers_path("Read", *examples)
                for rule in claude.rules("deny")
            )
        guards = (x for x in claude.guards() if not x.flaw and x.meets(self.tool, *examples))
        return is_covered or any(x.holds(re.escape(name)) or x.is_narrow for x in guards)


def unenforced(prompt: Prompt, claude: ClaudeSettings) -> Iterator[Unenforced]:
    for directive in directives(prompt):
        wording = directive.wording
        if "never " not in wording or _SOMETIMES().search(wording):
            continue
        ways = [_command_entries(wording), *_path_entries(wording)]
        open_ways = (way for way in ways if not any(entry.is_enforced(claude) for entry in way))
        if entries := tuple(str(entry) for way in open_ways for entry in way):
            yield Unenforced(
                directive, "ask" if _WITH_CONSENT().search(wording) else "deny", entries
            )


def _command_entries(wording: str) -> list[_Entry]:
    for words, patterns in _COMMANDS.items():
        if found := re.search(rf"{_NEVER}{_USE}?`?(?:{words})", wording, re.IGNORECASE):
            return [_Entry("Bash", found.expand(pattern).lower()) for pattern in patterns]
    named = _NAMED_COMMAND().search(wording)
    return [_Entry("Bash", f"{named['command']} *")] if named else []


def _path_entries(wording: str) -> Iterator[list[_Entry]]:
    for tool, pattern in _BY_PATH.items():
        if found := pattern().search(wording):
            path = found["path"] + "**" * found["path"].endswith("/")
            yield [_Entry(tool, path if path.startswith(("~/", "./", "*")) else f"./{path}")]
