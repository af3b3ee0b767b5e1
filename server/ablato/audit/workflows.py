"""The jobs of GitHub Actions and GitLab CI, with each command or action as a step."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ablato.audit.configs import yaml_config
from ablato.audit.parts import Config, ConfigPart, Flaw, RepositoryReader
from ablato.audit.permissions import matches_path
from ablato.text.yaml_document import Path

_SWALLOWED = re.compile(r"\|\|\s*(?:true|:|exit 0|echo\b.*)\s*$|--exit-(?:zero|code[= ]0)")
_NEVER = re.compile(r"(?:\$\{\{\s*)?false(?:\s*\}\})?", re.IGNORECASE)
_REVIEW_EVENTS = ("pull_request", "pull_request_target", "merge_group")
_TRUNKS = {"main", "master", "trunk"}
_AGENTS = (
    r"claude-code(?:-base)?-action|codex-action|run-gemini-cli"
    r"|\bclaude\b.{0,200} (?:-p|--print)\b|\bcodex exec\b|\b(?:gemini|copilot) -p\b|\baider -"
)


@dataclass(frozen=True)
class WorkflowJob:
    config: Config
    path: Path
    events: frozenset[str]
    """`review` stands for every event that comes before a merge."""
    steps: tuple[ConfigPart, ...]

    @property
    def runs_an_agent(self) -> bool:
        return any(step.runs(_AGENTS) for step in self.steps)

    def settings(self, *keys: str) -> Iterator[ConfigPart]:
        """The job's own, and those of its whole workflow."""
        for path in ((*owner, key) for key in keys for owner in (self.path, ())):
            if value := self.config.get(*path):
                shown = value.get("group") if isinstance(value, dict) else value
                yield ConfigPart(self.config.place(*path), f"{path[-1]}: {shown}")

    def filter_that_skips(self, names: list[str]) -> Flaw | None:
        """A filter on paths by which no change to these files would start the job."""
        config, flaw = self.config, None
        for event in {*_REVIEW_EVENTS, "push"}.intersection(config.strings("on")):
            key = "paths" if config.get("on", event, "paths") else "paths-ignore"
            patterns = [
                string.replace("**.", "**/*.") for string in config.strings("on", event, key)
            ]
            if not names or any(matches_path(patterns, name) == (key == "paths") for name in names):
                return None
            place = config.place("on", event, key)
            if flaw is None or place < flaw.place:
                why = f"`{key}` leaves out changes to the agent's instructions"
                flaw = Flaw(place, why, f"Let the instruction files start the workflow at {place}.")
        return flaw


def read_jobs(files: RepositoryReader) -> Iterator[WorkflowJob]:
    names = (each for each in files.names_in(".github/workflows") if re.search(r"\.ya?ml$", each))
    for config in (yaml_config(files, name) for name in names):
        for job in config.children("jobs"):
            steps = (job, *config.children(*job, "steps"))
            parts = tuple(part for step in steps for part in _github_step(config, job, step))
            yield WorkflowJob(config, job, _github_events(config), parts)
    config = yaml_config(files, ".gitlab-ci.yml")
    for job in config.children():
        if config.get(*job, "script") and not str(job[0]).startswith("."):
            yield _gitlab_job(config, job)


def _github_events(config: Config) -> frozenset[str]:
    events = set(config.strings("on"))
    branches = set(config.strings("on", "push", "branches"))
    is_any_branch = not branches and not config.get("on", "push", "tags")
    if events.intersection(_REVIEW_EVENTS) or (
        "push" in events and (is_any_branch or branches - _TRUNKS)
    ):
        events.add("review")
    return frozenset(events)


def _github_step(config: Config, job: Path, step: Path) -> Iterator[ConfigPart]:
    flaw = _switched_off(config, step) or _switched_off(config, job)
    for action in config.strings(*step, "uses"):
        inputs = (f"{x[-1]}: {config.get(*x)}" for x in config.children(*step, "with"))
        script = "\n".join(each for each in inputs if "prompt:" not in each[:20])
        yield ConfigPart(config.place(*step, "uses"), action, flaw, script)
    yield from _commands(config, (*step, "run"), flaw)


def _switched_off(config: Config, path: Path) -> Flaw | None:
    for key in ("continue-on-error", "allow_failure"):
        if config.get(*path, key) is True:
            place = config.place(*path, key)
            return Flaw(place, f"`{key}` lets it fail", f"Remove `{key}` at {place}.")
    if _NEVER.fullmatch(str(config.get(*path, "if"))):
        place = config.place(*path, "if")
        return Flaw(place, "`if: false` keeps it from running", f"Remove the `if` at {place}.")
    return None


def _gitlab_job(config: Config, job: Path) -> WorkflowJob:
    conditions = str([config.get(*job, key) for key in ("when", "only", "rules")])
    event = next((each for each in ("schedule", "manual") if each in conditions), "review")
    scripts = config.children(*job, "script") or [(*job, "script")]
    flaw = _switched_off(config, job)
    steps = tuple(part for path in scripts for part in _commands(config, path, flaw))
    return WorkflowJob(config, job, frozenset({event}), steps)


def _commands(config: Config, path: Path, flaw: Flaw | None) -> Iterator[ConfigPart]:
    script, (offset, end) = config.get(*path), config.document.span(path)
    for line in re.split(r"(?<!\\)\n", script) if isinstance(script, str) else ():
        offset = max(config.text.find(line.strip().partition("\n")[0], offset, end), offset)
        command = " ".join(line.replace("\\\n", " ").split())
        yield unless_swallowed(ConfigPart(config.place_at(offset), command, flaw))


def unless_swallowed(command: ConfigPart) -> ConfigPart:
    if command.flaw or not (found := _SWALLOWED.search(command.text)):
        return command
    cure = f"Remove `{found[0]}` at {command.place}."
    return replace(command, flaw=Flaw(command.place, f"`{found[0]}` hides its failure", cure))
