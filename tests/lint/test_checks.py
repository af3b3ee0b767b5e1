import subprocess
import sys

import pytest

import ablato
from ablato.chat import Reply
from ablato.lint import issues_of, silencing_fix
from ablato.prompt import parse, refuse_errors
from ablato.workspace.history import Baselines

KEY = "sk-ant-" + "a1B2" * 10
INPUTS = "---\ninput:\n  schema:\n    customer: string\n{}---\n"


def issues(text, baselines=None):
    return issues_of(parse(text, "a.prompt"), baselines)


def codes(text):
    return [each.code for each in ablato.parse(text, "a.prompt").problems]


def with_settings(settings, body):
    return f"---\nablato:\n  {settings}\n---\n{body}"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Answer in at most 20 words.", "Answer in at least 50 words."),
        ("Answer in French.", "Always answer in English."),
        ('End your reply with "Goodbye".', 'End your reply with "See you".'),
        ('Never say "sorry".', 'Start your reply with "Sorry about that".'),
    ],
)
def test_a_contradiction_points_at_both_rules_and_blocks_no_run(first, second):
    text = f"{first}\n{second}\n"
    (issue,) = issues(text)
    ((span, _),) = issue.related
    assert (issue.problem.code, issue.problem.severity) == ("contradiction", "warning")
    assert (text[span.start : span.end], text[issue.problem.start : issue.problem.end]) == (
        first,
        second,
    )
    refuse_errors(parse(text))


@pytest.mark.parametrize(
    "text",
    [
        "Answer in at most 20 words. Answer in at least 20 words.",
        "Answer in at most 20 words. Answer in at most 50 words.",
        "Answer in French. If the user is in London, answer in English.",
        "{{#if paris}}\nAnswer in French.\n{{else}}\nAnswer in English.\n{{/if}}",
        'Start your reply with "Dear". Start your reply with "Dear guest".',
        'Never say "cat". Start your reply with "Category".',
        "For a refund:\n- Ask for the receipt.\n\nFor a swap:\n- Ask for the receipt.\n",
        "For a refund:\n- Never guess a price.\n\nFor a swap:\n- Never guess a price.\n",
        "- size: a number. Default is None.\n- name: a text. Default is None.\n",
        "- Tea\n  - Ask about the milk.\n- Coffee\n  - Ask about the milk.\n",
        "Keys look like sk-ant-" + "x" * 40,
        INPUTS.format("") + "{{> greeting}}",
        "Greet {{anyone}} warmly.",
    ],
)
def test_look_alikes_are_left_alone(text):
    assert [code for code in codes(text) if code != "template"] == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_exact_repeat_can_be_removed(newline):
    lines = ["- Greet the guest warmly.", "- Offer tea.", "- Greet the guest warmly.", ""]
    (issue,) = issues(newline.join(lines))
    assert issue.fix.fixed_text() == newline.join([*lines[:2], ""])


def test_a_repeat_under_another_heading_has_no_fix():
    (issue,) = issues("# A\nNever guess a price.\n# B\nNever guess a price.\n")
    assert (issue.problem.code, issue.fix) == ("repeat", None)


def test_a_misspelt_variable_is_corrected_in_tags_alone():
    text = INPUTS.format("") + "The custmer is {{custmer}}. Thank {{ custmer }}."
    undefined, unused = issues(text)
    assert (undefined.problem.code, unused.problem.code) == (
        "undefined-variable",
        "unused-variable",
    )
    assert undefined.fix.fixed_text().endswith("custmer is {{customer}}. Thank {{ customer }}.")


def test_a_variable_that_scenarios_lack_is_reported_once():
    front = INPUTS.format("ablato:\n  scenarios: [{vars: {customer: Sam}}]\n")
    assert codes(front + "Greet {{customer}} in {{city}}.") == ["missing-variable"]


def test_a_conditional_rule_needs_a_scenario():
    rule = "If the user asks about refunds, answer in at most 20 words."
    assert codes(with_settings("scenarios: [Any cake?]", rule)) == ["unreached-rule"]
    assert codes(with_settings("scenarios: [Can I get a refund?]", rule)) == []


def test_no_message_repeats_a_secret():
    found = issues(f'Start your reply with "{KEY}".\nStart your reply with "Hi".')
    assert [each.problem.code for each in found] == ["secret", "contradiction"]
    assert not any("a1B2" in each.problem.message for each in found)


@pytest.mark.parametrize("is_current", [True, False])
def test_stored_replies_are_held_against_firm_rules(is_current):
    body = "Answer in at most 2 words.\nIf asked about cake, answer in at most 1 word."
    replies = {"cake": Reply("Yes we do."), "tea": Reply("No tea."), "gone": Reply("a b c")}
    (issue,) = issues(with_settings("scenarios: [cake, tea]", body), Baselines(replies, is_current))
    assert issue.problem.message.startswith("Broken by 1 of 2 stored replies, first in “cake”")
    assert ("predate" in issue.problem.message) != is_current


@pytest.mark.parametrize(
    "settings",
    ["keep: [x]", "ignore_checks: []", "ignore_checks: [repeat]", "ignore_checks:\n    - repeat"],
)
def test_the_silencing_fix_silences(settings):
    prompt = parse(with_settings(settings, f"Use {KEY} here."))
    (issue,) = issues_of(prompt)
    assert codes(silencing_fix(prompt, issue.problem).fixed_text()) == []


def test_an_error_that_stops_a_run_cannot_be_silenced():
    prompt = parse(with_settings("ignore_checks: [template]", "{{#if a}}Hi."))
    (issue,) = issues_of(prompt)
    assert (issue.problem.code, silencing_fix(prompt, issue.problem)) == ("template", None)


def test_checking_loads_nothing_heavy():
    text = with_settings("scenarios: [Hi]", "If asked about tea, answer in French.")
    script = f"import sys, ablato.lsp.session; ablato.parse({text!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "ablato.lint.topics" in loaded
    assert not {"numpy", "scipy", "anthropic", "httpx", "py3langid", "jinja2"} & {*loaded}
