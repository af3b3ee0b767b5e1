"""Drift detected independently of the agent's own account."""

from collections.abc import Iterator

from ablato.audit.directives import DO, ban, must, order
from ablato.audit.parts import ConfigPart
from ablato.audit.principle import CHECKERS, Principle, Signal, running
from ablato.audit.repository import Repository

_DONE = r"(?:done|complete|fixed|pass|work|succe|termine|fini|reussi)"
_VERIFY = "verify|check|cross-check|confirm|compare|verifie|controle"
_OWN_ACCOUNT = (
    r"(?:own|(?:agent|worker)'?s?'?) (?:account|report|summary|claim|word)|self-report"
    r"|propre (?:rapport|resume|bilan)"
    r"|(?:rapport|compte rendu|resume) d(?:'un |e l'|u )(?:sous-)?agent"
)
_SECOND_PARTY = (
    r"(?:second|separate|independent|another|different|autre) (?:\w+ )?"
    r"(?:agent|reviewer|verifier|script)"
    r"|(?:agent|processus|script) (?:independant|externe)"
)


def _checking_hooks(repository: Repository) -> Iterator[ConfigPart]:
    hooks = repository.claude.hooks("PostToolUse", "Stop", "SubagentStop", "TaskCompleted")
    return running(hooks, CHECKERS)


def _scheduled_checks(repository: Repository) -> Iterator[ConfigPart]:
    for job in repository.jobs:
        if "schedule" in job.events:
            yield from running(job.steps, rf"{CHECKERS}|(?:\b|_)(?:drift|evals?)(?:\b|_)")


PRINCIPLE = Principle(
    "P7",
    "Runtime assurance",
    prose=(
        ban(
            "claim|say|report|declar|mark|affirm|annonc|di[rst]",
            rf"{_DONE}.{{0,60}}(?:without|until|unless|before|sans|avant|with (?:red|fail))",
        ),
        ban(
            "trust|rely|fie|fais confiance|faites confiance",
            _OWN_ACCOUNT,
        ),
        order(_VERIFY, r"independent(?:ly| reviewer| agent)|independamment|\bfor drift|\bderive\b"),
        order("run|lance|execute", r"(?:test|lint).{0,40}(?:after (?:each|every)|apres chaque)"),
        r"(?:after (?:each|every)|apres chaque) (?:\w+ )?(?:change|edit|modif).{0,20}"
        + order("run|lance|execute", "test|lint"),
        order(_VERIFY, _OWN_ACCOUNT),
        order("have|ask|let|fais|faites|faire|demande", _SECOND_PARTY),
        must(_SECOND_PARTY, "verif|check|compar|confirm|review|control|reli|signal"),
        must(r"\bagents?\b", "be monitored|etre surveill"),
        ban("grad|review|approv|evalu|valid", r"your own (?:work|change)|propre travail"),
        ban("disabl|stop|bypass|desactiv|contourn", r"watchdog|monitor|supervision|surveillance"),
        order(DO, r"drift (?:check|detection)|detection de derive"),
    ),
    signals=(
        Signal(
            "checks the agent's work as it goes",
            _checking_hooks,
            "Add a `Stop` hook that runs the tests, and exits with 2 when they fail.",
        ),
        Signal(
            "looks for drift on a schedule",
            _scheduled_checks,
            "Run the tests or evaluations in a scheduled CI job.",
        ),
    ),
    without_mechanism="While it works, only the agent says whether it is still on course.",
    unseen="The checks see only what they test, and the agent may be able to edit them.",
)
