import json

import pytest
from ruamel.yaml import YAML

from ablato.errors import InputError
from ablato.prompt import Scenario, Variant, parse, render
from ablato.prompt.rewording import reworded
from ablato.prompt.tidying import obstacles, pruned

VALUES = {"shop": "Luna", "day": "Monday", "total": "3.5", "notes": "a\nb", "tags": ["x", True]}


def sent(code, name="a.py::S", removed=()):
    scenario = Scenario("", "Hi", VALUES)
    return render(parse(code, name), scenario, Variant(frozenset(removed)))[0].text


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("S = {}.format(shop=shop)", "S"),
        ("S = {}\ndef ask(): return S.format_map(values)", "S"),
        ("class A:\n  S = {}\n  def ask(self): return self.S.strip().format(shop=1)", "S"),
        ("S = {}", "S"),
        ("S = PromptTemplate.from_template({})", "S"),
        ("S = PromptTemplate.from_template({})", "from_template"),
        ("S = {}\nchain = PromptTemplate(template=S, input_variables=['shop'])", "S"),
        ("S = {}\nchain = ChatPromptTemplate.from_messages([('system', S)])", "S"),
    ],
)
def test_a_format_string_is_sent_with_single_braces(code, name):
    code = code.format(repr('{shop} {{"day": 1}}'))
    assert sent(code, f"a.py::{name}") == 'Luna {"day": 1}'


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("S = 'Say {{x}} and {{\"a\": 1}}'\nask(S)", 'Say {{x}} and {{"a": 1}}'),
        ("def a():\n  S = '{{a: 1}}'\n  ask(S)\ndef b():\n  S.format()", "{{a: 1}}"),
        ("S = 'Pay ${total:.2f} at {{{shop}}}.'.format(**row)", "Pay $3.50 at {Luna}."),
        ("S = '{} on {}, {x}, {y}'.format(shop, day, x='X')", "Luna on Monday, X, {y}"),
        ("S = '%s is 100%% open, %d' % (shop, 7)", "Luna is 100% open, 7"),
        ("S = f'{tags} {shop!r} {total:.2f}'", "['x', True] 'Luna' 3.50"),
        ("S = dedent(f'''\n  Read:\n  {notes}\n''')", "  Read:\n  a\nb"),
        ("S = dedent('''\n  Read:\n  {notes}\n''').format(notes=x)", "Read:\na\nb"),
        ("S = inspect.cleandoc('''One.\n    Two.''')", "One.\nTwo."),
        ("S = '''\n   One.\n'''.strip()", "One."),
        (
            "S = T.from_template('{% if day %}{{ shop }}{% endif %}', template_format='jinja2')",
            "Luna",
        ),
    ],
)
def test_the_text_sent_is_what_python_makes(code, text):
    assert sent(code) == text


def test_a_template_of_langchain_js_is_a_format_string():
    code = 'const S = `{shop} {{"day": 1}}`;\nChatPromptTemplate.fromMessages([["system", S]]);'
    assert sent(code, "a.ts::S") == 'Luna {"day": 1}'


@pytest.mark.parametrize(
    "code",
    [
        'S = "Be kind. Work hard at {} all day. Close up on {} each week.".format(shop, day)',
        'S = "Be kind. Work hard at {!r:>3} all day. Close up on {} each week."',
        'S = "Be kind. Work hard at %s all day. Close up on %s each week." % (shop, day)',
        'S = "Be kind. Work hard at %s all day. Close up on %d each week."\nlog(S, a, b)',
    ],
)
def test_a_line_with_a_positional_field_stays_and_the_others_go(code):
    prompt = parse(code, "a.py::S")
    found = obstacles(prompt, frozenset({0, 1, 2}))
    assert found.keys() == {1, 2}
    assert "by position" in found[1]
    assert pruned(prompt, frozenset({0}))[None] == code.replace("Be kind. ", "")
    with pytest.raises(InputError, match="loses"):
        reworded(prompt, 2, "Close up.")


def test_measuring_without_a_positional_field_shifts_no_argument():
    code = 'S = "Work hard at {} all day. Close up on {} each week.".format(shop, day)'
    assert sent(code, removed={0}) == "Close up on Monday each week."
    assert "Shut on {}, {{ok}}." in reworded(parse(code, "a.py::S"), 1, "Shut on {}, {ok}.").text


@pytest.mark.parametrize(
    ("code", "edited"),
    [
        (
            'S = f"""Owe {b:.2f} to {n!r}, "sir."\nDrop."""',
            'S = f"""Owe {b:.2f} to {n!r}, "sir.\\""""',
        ),
        (
            'S = ("Be kind. "  # one\n "Be brief. "\n "Be fair.")',
            'S = ("Be kind. "  # one\n ""\n "Be fair.")',
        ),
        ('S = ("Be kind. "\n "Be brief. "\n "Be fair.")', 'S = ("Be kind. "\n "Be fair.")'),
    ],
)
def test_what_stays_is_typed_as_it_was(code, edited):
    assert pruned(parse(code, "a.py::S"), frozenset({1}))[None] == edited


def test_what_a_raw_string_cannot_spell_is_refused():
    prompt = parse('S = r"""Match \\d as "x."\nDrop."""', "a.py::S")
    assert "raw string" in obstacles(prompt, frozenset({1}))[1]
    with pytest.raises(InputError, match="raw string"):
        reworded(parse("const S = String.raw`Match \\d. Drop.`", "a.ts::S"), 1, "Use `x`.")


@pytest.mark.parametrize(
    ("name", "text", "wording", "written"),
    [
        ("a.py::S", 'S = "At {shop}. Old.".format(shop=1)', "As {'a': 1}", "As {{'a': 1}}"),
        ("a.py::S", 'S = "At {shop}. Old."\nS.format(shop=1)', "As {x} {shop}", "As {{x}} {shop}"),
        ("a.py::S", 'S = "At %(shop)s. Old." % row', "Be 100% sure.", "Be 100%% sure."),
        ("a.py::S", 'S = f"Hi. Owe them {b:.2f} as of now."', "{b} is owed.", "{b:.2f} is owed."),
        ("a.py::S", 'S = (f"At {shop}. " "Old.")', "At {shop} too.", '"At " f"{shop}" " too."'),
        ("a.prompt", "You work at {shop}.\nOld.\n", "As {'a': 1}", "As {{'a': 1}}"),
        ("a.prompt", "Hi.\nGreet {{ name }} with a smile.\n", "Greet {{name}}.", "Greet {{name}}."),
    ],
)
def test_a_wording_is_spelled_for_its_template(name, text, wording, written):
    assert written in reworded(parse(text, name), 1, wording).text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.prompt", "Greet {{customer}} with a smile."),
        ("a.prompt", "Greet {customer} with a smile."),
        ("a.prompt", "Greet them {{#if vip}}very {{/if}}warmly at once."),
        ("a.prompt", "Greet <%= customer %> with a smile."),
        ("a.jinja", "Greet {{ customer.name | title }} with a smile."),
        ("a.prompty", "---\nname: a\n---\nsystem:\nGreet {{customer}} with a smile."),
        ("a.prompt.md", "Greet ${input:customer} with a smile."),
        ("a.prompt.yml", "messages:\n- role: system\n  content: Greet {{customer}} with a smile."),
        ("a.py::S", 'S = "Greet {{customer}} with a smile."'),
        ("a.py::S", 'S = "Greet " + customer + " with a smile."'),
        ("a.ts::S", "const S = `Greet ${customer} with a smile.`"),
    ],
)
def test_a_wording_that_loses_a_variable_is_refused(name, text):
    with pytest.raises(InputError, match="It loses"):
        reworded(parse(text, name), 0, "Greet them.")


@pytest.mark.parametrize(
    ("name", "text", "wording", "said"),
    [
        ("a.py::S", 'S = "At {shop}. Old."', 'As {"a": 1}', "must be doubled if"),
        ("a.prompt", "Hi {{name}}.\nOld.\n", "Use {{other}}.", "new variable"),
        ("a.prompt", "Hi.\nOld.\n", "Use {{! a comment }}.", "another template language"),
    ],
)
def test_braces_that_would_be_read_as_more_than_text_are_refused(name, text, wording, said):
    prompt = parse(text, name)
    with pytest.raises(InputError, match=said):
        reworded(prompt, 1, wording)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("'It''s on.  Drop.\n    Stay\n    here.'", "'It''s on.  Stay\n    here.'"),
        ('"Caf\\xe9 \\/ on.\\nDrop.\\nStay."', '"Caf\\xe9 \\/ on.\\nStay."'),
        ("Go on. Drop. Stay\n    here.  # why", "Go on. Stay\n    here.  # why"),
        ("Go on.\n\n    Drop.\n\n    Stay.", "Go on.\n\n    Stay."),
        (">\n    Go on.\n    Drop.\n    Stay.", ">\n    Go on.\n    Stay."),
    ],
)
def test_a_yaml_scalar_keeps_its_quotes_escapes_and_folds(before, after):
    file = "messages:\n- role: system\n  content: {}\nmodel: a/b\n".format
    prompt = parse(file(before), "a.prompt.yml")
    assert pruned(prompt, frozenset({1}))[None] == file(after)
    wording = 'Say: it\'s "so" #1, {a}.'
    edited = YAML(typ="safe").load(reworded(prompt, 1, wording).text)
    original = YAML(typ="safe").load(prompt.text)["messages"][0]["content"]
    assert edited["messages"][0]["content"] == original.replace("Drop.", wording)


def test_a_json_string_keeps_its_escapes():
    def file(text):
        return json.dumps([{"role": "system", "content": text}])

    prompt = parse(file("Café 🙂 first.\nDrop.\nStay."), "a.json")
    assert pruned(prompt, frozenset({1}))[None] == file("Café 🙂 first.\nStay.")


def test_a_raw_template_may_hold_what_would_be_a_bad_escape():
    prompt = parse(r"const S = String.raw`Files are in C:\users\x.`;", "bot.ts::S")
    assert [segment.text for segment in prompt.segments] == [r"Files are in C:\users\x."]
