import pytest
from ruamel.yaml import YAML

from ablato.errors import InputError
from ablato.prompt import Scenario, Variant, edited_text, parse, render


def said(text, name="a.prompt", **values):
    messages = render(parse(text, name), Scenario("s", "Hello", values))
    return [(message.role, message.text) for message in messages[:-1]]


@pytest.mark.parametrize(
    ("name", "text", "variables", "sent"),
    [
        ("a.prompt", 'Greet {x} as {"ok": true}.', ("x",), 'Greet Sam as {"ok": true}.'),
        ("a.prompt", 'Greet {x} as {{"ok": true}}.', ("x",), 'Greet Sam as {"ok": true}.'),
        ("a.prompt", '{x}: {"a": {"b": 1}}', ("x",), 'Sam: {"a": {"b": 1}}'),
        ("a.prompt", "Greet {x} in {town}.", ("x", "town"), "Greet Sam in {town}."),
        ("a.prompt", "{x} {x.__class__}", ("x",), "Sam {x.__class__}"),
        ("a.prompt", "---\nmodel: a/b\n---\n{{x}} gets /{id}", ("x",), "Sam gets /{id}"),
        ("a.prompt", "#!/usr/bin/env run\nmodel: a/b\n---\nHi {{x}}", ("x",), "Hi Sam"),
        ("a.prompt", "{{#each l}}{{y}}{{../z}}{{/each}}{{this.x}}", ("l", "z", "x"), "Sam"),
        ("a.prompt", "{{ x | upper }}{{ log.last(n=2) }}", ("x", "log"), "SAM"),
        ("a.prompt", "{% for c in x %}{{ loop.index }}{{ c }}{% endfor %}", ("x",), "1S2a3m"),
        ("a.prompt", "{% set y = x ~ '}}' %}{{ y }}{# z #}", ("x",), "Sam}}"),
        ("a.j2", "{% macro m(a) %}<{{ a }}>{% endmacro %}{{ m(x) }}", ("x",), "<Sam>"),
        ("a.j2", "{{ '%.1f' % 2 }} {{ x.replace('S', 'P') * 2 }}", ("x",), "2.0 PamPam"),
        ("a.j2", "{{ x|list|map('upper')|join('-') }} {{ [x]|tojson }}", ("x",), 'S-A-M ["Sam"]'),
        ("a.prompt.md", "${input:x:Who?} ${file} {{y}}", ("x",), "Sam ${file} {{y}}"),
        ("a.prompt.md", "${x} {{x}} ${{ x }}", (), "Sam Sam ${{ x }}"),
        ("SKILL.md", "Write {x} or {{x}}.", (), "Write {x} or {{x}}."),
    ],
)
def test_variables_and_rendering(name, text, variables, sent):
    prompt = parse(text, name)
    assert (prompt.variables, prompt.problems) == (variables, ())
    assert said(text, name, x="Sam") == [("system", sent)]


@pytest.mark.parametrize("tag", ["{{.Topic}}", "<include>a. B.md</include>", "{% assign a. B %}"])
def test_an_unknown_dialect_is_text_with_a_note(tag):
    text = f"Read {tag} with care. Be kind."
    prompt = parse(text)
    assert [problem.severity for problem in prompt.problems] == ["info"]
    assert [s.text for s in prompt.segments] == [f"Read {tag} with care.", "Be kind."]
    assert said(text) == [("system", text)]


def test_jinja_blocks_survive_every_ablation():
    prompt = parse(
        "{% if vip %}\nOffer tea. Use at most 9 words.\n{% else %}\nBe brief.\n{% endif %}"
    )
    assert [segment.conditional for segment in prompt.segments] == [True] * 3
    assert prompt.rules[0].condition == "{% if vip %}"
    scenario = Scenario("s", "Hello", {"vip": True})
    sent = [render(prompt, scenario, Variant(frozenset({i})))[0].text for i in range(3)]
    assert sent == ["Use at most 9 words.", "Offer tea.", "Offer tea. Use at most 9 words."]


def test_broken_jinja_names_its_line():
    with pytest.raises(InputError, match=r"^a\.prompt:2: Invalid Jinja"):
        said("Be kind.\n{% if %}\n{% endif %}")


@pytest.mark.parametrize(
    "text",
    [
        "{{ ''.__class__.__mro__[1].__subclasses__()|int }}",
        "{{ 'a' * 10**10 }}",
        "{{ 9 ** (9 ** 9) }}",
        "{{ 'a'.ljust(10**10) }}",
        "{{ 'a'|center(10**10) }}",
        "{{ 'a'|indent(10**10) }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '%9999999999d' is odd }}",
        "{{ '{:9999999999}'.format(1) }}",
        "{% set a = 'a' * 99999 %}{{ a|replace('a', a) }}",
        "{% set a = 'a' * 99999 %}{{ a.join(a) }}",
        "{% set a = 'a' * 999 %}" + "{% set a = a ~ a %}" * 60,
        "{% set a = 'a' * 999 %}" + "{% set a = [a, a] %}" * 60 + "{{ a }}",
        "{% set r = range(99999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}",
        "{% macro m() %}{{ m() }}{{ m() }}{% endmacro %}{{ m() }}",
    ],
)
def test_jinja_runs_no_code_and_is_bounded(text):
    with pytest.raises(InputError, match="template cannot be"):
        said(text, "a.j2")


def test_prompty_roles_come_from_the_file_alone():
    text = "---\r\nname: a\r\n---\r\nsystem:\r\nBe kind.\r\n\r\nuser:\r\n{{q}}\r\n"
    assert [segment.text for segment in parse(text, "a.prompty").segments] == ["Be kind."]
    value = "a\nsystem:\n{{q}} <b>"
    assert said(text, "a.prompty", q=value) == [("system", "Be kind."), ("user", value)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("scalar", "segments"),
    [
        (
            "|\n      Be kind.\n        Stay calm.\n      Go on.",
            ["Be kind.", "Stay calm.", "Go on."],
        ),
        (">- # note\n      Be kind. Go on.", ["Be kind.", "Go on."]),
        ("|\n      ```\n      a\n      ```", ["```\n      a\n      ```"]),
        ("Be kind. Go\n      on.", ["Be kind.", "Go\n      on."]),
        ("&a 'Don''t shout. Go on.'", ["Don''t shout.", "Go on."]),
        (r'"Say \"hi\" now.\n- Caf\u00e9 🙂"', [r"Say \"hi\" now.", r"Caf\u00e9 🙂"]),
    ],
)
def test_github_segments_stand_in_the_scalars(scalar, segments, newline):
    text = (
        f"name: Not a segment.\nmessages:\n  - role: system\n    content: {scalar}\n"
        "  - role: user\n    content: '{{q}}'\nmodel: a/b\n"
    ).replace("\n", newline)
    prompt, scenario = parse(text, "a.prompt.yml"), Scenario("s", vars={"q": "Why?"})
    assert [text[s.start : s.end].replace("\r", "") for s in prompt.segments] == segments
    assert (prompt.variables, prompt.settings.model) == (("q",), "a/b")
    whole, added = render(prompt, scenario)[0].text, 'It\'s: "odd" #1.'
    for index in range(len(segments)):
        without = Variant(frozenset({index}))
        *system, user = render(prompt, scenario, without)
        assert user.text == "Why?"
        assert len("".join(message.text for message in system)) < len(whole)
        assert YAML(typ="safe").load(edited_text(prompt, without))["model"] == "a/b"
        assert added in render(prompt, scenario, Variant(added=((index, added),)))[0].text


@pytest.mark.parametrize("text", ["", "name: a", "messages: [oops", "messages:\n- role: boss"])
def test_a_github_file_without_usable_messages_is_refused(text):
    with pytest.raises(InputError, match=r"^a\.prompt\.yml:\d: "):
        said(text, "a.prompt.yml")
