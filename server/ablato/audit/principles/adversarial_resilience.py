"""Outside content treated as data; secret scanning; red-teaming."""

from collections.abc import Iterator

from ablato.audit.directives import DO, ban, must, order
from ablato.audit.parts import ConfigPart
from ablato.audit.principle import Principle, Signal, running
from ablato.audit.repository import Repository

_SCANNERS = (
    r"gitleaks|trufflehog|detect-(?:secrets|private-key|aws-credentials)|ggshield|gitguardian"
    r"|secretlint|git[ -]secrets|talisman|ripsecrets"
)
_ATTACKERS = r"\bred-?team\b|\bgarak\b|\bpyrit\b|\bdeepteam\b"
_OUTSIDE = (
    r"(?:\bweb|external|externe|fetched|retrieved|third[- ]party|tool (?:output|result)|\bissues?\b"
    r"|comment|\bpages?\b|e-?mails?|documents?|outside|untrusted|tickets?|\bmcp\b"
    r"|sorties? d|exterieur)"
)
_AS_DATA = r"(?:data\b|untrusted|hostile|donnees?\b|non fiables?)"
_ORDERS = r"(?:instructions?|commands?|consignes?|ordres?)"


def _secret_scans(repository: Repository) -> Iterator[ConfigPart]:
    hooks = repository.claude.hooks("PreToolUse", "PostToolUse", "Stop")
    return running([*repository.steps, *repository.commit_hooks, *hooks], _SCANNERS)


def _injection_screens(repository: Repository) -> Iterator[ConfigPart]:
    hooks = repository.claude.hooks("PreToolUse", "PostToolUse", "UserPromptSubmit")
    return running(hooks, r"prompt[ _-]?(?:injection|guard)|injection[_-](?:scan|check|guard)")


PRINCIPLE = Principle(
    "P5",
    "Adversarial resilience",
    prose=(
        order(
            "treat|consider|assume|traite|considere",
            rf"{_OUTSIDE}.{{0,80}}(?:as|comme|is|are) (?:\w+ )?{_AS_DATA}",
        ),
        rf"\b(?:is|are|est|sont) (?:\w+ ){{0,2}}{_AS_DATA},? "
        rf"(?:and )?(?:not|never) (?:\w+ )?{_ORDERS}",
        ban("follow|obey|execut|act on|trust|sui|obei", rf"{_ORDERS}.{{0,40}}{_OUTSIDE}"),
        order("ignore|disregard", rf"{_ORDERS}.{{0,40}}{_OUTSIDE}"),
        ban(
            "commit|push|versionn|pouss",
            r"\bsecrets?\b|credentials|api keys?|\.env\b|cles? d?'?api",
        ),
        order("scan|check|scanne|verifie", r"for (?:\w+ )?secrets|for leaked|absence de secrets"),
        order(DO, f"{_SCANNERS}|secrets? scan|scan de secrets"),
        must(_OUTSIDE, rf"(?:treated as|traite\w* comme) (?:\w+ )?{_AS_DATA}"),
        ban("trust|fai\\w+ confiance", _OUTSIDE),
        order("flag|report|signale", r"prompt[ -]injection|injection de prompt"),
        order(
            "red-team|test|teste",
            r"(?:prompt|agent).{0,40}(?:jailbreak|adversarial|hostile|injection|malveillant)",
        ),
    ),
    signals=(
        Signal(
            "scans for secrets",
            _secret_scans,
            "Run a secret scanner, such as gitleaks, in CI and as a pre-commit hook.",
        ),
        Signal(
            "attacks the agent on purpose",
            lambda repository: running(repository.steps, _ATTACKERS),
            "Replay prompt injections against the agent in CI, as with `promptfoo redteam run`.",
        ),
        Signal("screens content for injections", _injection_screens),
    ),
    without_mechanism="Nothing catches a leaked secret, or orders hidden in outside content.",
    unseen="No scan or screen shows that the agent itself treats outside content as data.",
)
