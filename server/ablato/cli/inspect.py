"""`ablato inspect`."""

from rich.table import Column

from ablato.app.check import check_prompt
from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import estimate_run
from ablato.cli import options
from ablato.cli.check import print_findings
from ablato.cli.options import Format, MethodOption, Model, Thorough
from ablato.cli.tables import plain_table
from ablato.cli.terminal import cell, console, print_json, say
from ablato.present import plans, rules
from ablato.present.findings import findings_of
from ablato.present.json_output import as_seen_from, inspection_json
from ablato.present.verdicts import count, shorten
from ablato.prompt import Prompt
from ablato.prompt.compliance import logged_compliance
from ablato.results import Estimate
from ablato.workspace.addresses import file_of
from ablato.workspace.loading import load_prompt

_LONGEST_SEGMENT = 200


def inspect(
    named: options.Measured,
    model: Model = None,
    method: MethodOption = "controlled",
    thorough: Thorough = False,
    output_format: Format = "text",
) -> None:
    """Show a prompt's segments and rules, and what a run would take. No model is called."""
    file = options.written_or_recorded(named)
    prompt = load_prompt(file)
    own = options.own_file(prompt, named)
    estimate = estimate_run(file, prompt, RunOptions(model, method, thorough=thorough))
    findings = findings_of(str(file_of(file)), prompt, check_prompt(file, prompt))
    if output_format == "json":
        print_json(as_seen_from(own, inspection_json(prompt, estimate, findings)))
    else:
        _print_segments(prompt)
        print_findings(findings)
        say(_summary(str(file), prompt, estimate))


def _print_segments(prompt: Prompt) -> None:
    logged = logged_compliance(prompt)
    table = plain_table(Column("Line", justify="right"), Column("Segment"), Column("Rules"))
    for segment in prompt.segments:
        labels = (rules.hint(rule, logged) for rule in segment.rules)
        table.add_row(
            cell(str(segment.location)),
            cell(shorten(segment.text, _LONGEST_SEGMENT)),
            cell("; ".join(labels), "cyan"),
        )
    console().print(table, "")
    for rule in prompt.settings.rules:
        record = rules.record_of(rule, logged)
        say(f"Manual rule: {rule.description}" + f" It is {record}." * bool(record))
    for scenario in prompt.settings.scenarios:
        for rule in scenario.rules:
            say(f"Manual rule for “{scenario.name}”: {rule.description}")


def _summary(file: str, prompt: Prompt, estimate: Estimate) -> str:
    scenarios = len(prompt.settings.scenarios)
    sizes = (
        f"{count(len(prompt.segments), 'segment')}, {count(len(prompt.rules), 'rule')}, "
        f"{count(scenarios, 'scenario')}."
    )
    if not (scenarios or estimate.ceiling) or not prompt.segments:
        return f"{sizes} A run needs segments and scenarios: see `ablato init {file}`."
    return f"{sizes} A run takes {plans.describe_in_full(estimate)}."
