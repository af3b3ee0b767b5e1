"""All that the principles look at."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ablato.audit.claude import ClaudeSettings
from ablato.audit.configs import yaml_config
from ablato.audit.parts import Config, ConfigPart, FilePlace, Flaw, RepositoryReader
from ablato.audit.workflows import WorkflowJob, read_jobs, unless_swallowed
from ablato.prompt import Prompt
from ablato.prompt.settings.in_prompt import own_yaml

_OWNER_FILES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_IGNORE_FILES = (
    ".cursorignore",
    ".aiderignore",
    ".aiexclude",
    ".geminiignore",
    ".codeiumignore",
    ".clineignore",
    ".rooignore",
    ".claudeignore",
)
_GIT_HOOK = re.compile(r"/(?:pre-commit|pre-push|(?:prepare-)?commit-msg)$")


@dataclass(frozen=True)
class Repository:
    instructions: Mapping[str, Prompt]
    claude: ClaudeSettings
    jobs: tuple[WorkflowJob, ...]
    commit_hooks: tuple[ConfigPart, ...]
    owners: tuple[ConfigPart, ...]
    """The lines of CODEOWNERS."""
    hidden: tuple[ConfigPart, ...]
    """The patterns of agents' ignore files. `.gitignore` hides nothing from an agent."""

    @property
    def gates(self) -> list[ConfigPart]:
        """What runs on a change before it is merged."""
        reviews = (job for job in self.jobs if "review" in job.events)
        return [*(step for job in reviews for step in job.steps), *self.commit_hooks]

    @property
    def steps(self) -> list[ConfigPart]:
        """Those that run with nobody starting them."""
        unasked = (job for job in self.jobs if job.events - {"workflow_dispatch", "manual"})
        return [step for job in unasked for step in job.steps]

    @property
    def agent_jobs(self) -> list[WorkflowJob]:
        return [job for job in self.jobs if job.runs_an_agent]

    @property
    def subagents(self) -> list[Config]:
        """The front matter of each."""
        return [
            Config(name, prompt.text, own_yaml(prompt))
            for name, prompt in self.instructions.items()
            if name.startswith(".claude/agents/")
        ]


def read_repository(files: RepositoryReader, instructions: Mapping[str, Prompt]) -> Repository:
    # The first that exists is the only one that a host reads.
    owners = next((name for name in _OWNER_FILES if files.text(name) is not None), _OWNER_FILES[0])
    return Repository(
        instructions,
        ClaudeSettings(files),
        tuple(read_jobs(files)),
        (*_pre_commit_hooks(files), *_git_hooks(files)),
        tuple(_lines(files, owners)),
        tuple(line for name in _IGNORE_FILES for line in _lines(files, name)),
    )


def _pre_commit_hooks(files: RepositoryReader) -> Iterator[ConfigPart]:
    config = yaml_config(files, ".pre-commit-config.yaml")
    for hook in (x for repo in config.children("repos") for x in config.children(*repo, "hooks")):
        flaw, place = None, config.place(*hook, "stages")
        if config.strings(*hook, "stages") == ["manual"]:
            flaw = Flaw(place, "it runs only by hand", f"Remove `stages` at {place}.")
        entry = " ".join(config.strings(*hook, "entry"))
        yield ConfigPart(config.place(*hook, "id"), str(config.get(*hook, "id")), flaw, entry)


def _git_hooks(files: RepositoryReader) -> Iterator[ConfigPart]:
    for name in (*files.names_in(".husky"), *files.names_in(".githooks")):
        if _GIT_HOOK.search(name):
            yield from map(unless_swallowed, _lines(files, name))


def _lines(files: RepositoryReader, name: str) -> Iterator[ConfigPart]:
    for number, line in enumerate((files.text(name) or "").split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield ConfigPart(FilePlace(name, number), line.strip())
