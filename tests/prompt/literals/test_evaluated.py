"""Generated strings are run by Python and by node, before and after each kind of edit."""

import inspect
import json
import random
import re
import subprocess
import textwrap
from dataclasses import dataclass

import pytest

from ablato.errors import InputError
from ablato.prompt import Scenario, Variant, edited_text, parse, render
from ablato.prompt.rewording import reworded, variables_of
from ablato.prompt.tidying import pruned

VALUES = {"shop": "Lu'na", "total": 3.5, "notes": "one\ntwo"}
SCENARIO = Scenario("", "Hi", VALUES)
ODD = ['"', "'", "\\", "`", "$", "%", "é", "🙂", "#", '{"a": 1}', "\\n", "5 %"]
HOLES = {
    "plain": [],
    "raw": [],
    "f": ["{shop}", "{shop!r}", "{total:.2f}", "{ total :>6}", "{total=}", "{notes}"],
    "format": ["{shop}", "{shop!r:>9}", "{total:.2f}", "{notes}"],
    "percent": ["%(shop)s", "%(total).2f"],
    "sum": ["{shop}"],
    "template": ["${shop}", "${ total }"],
    "String.raw": ["${shop}"],
}


@dataclass
class Line:
    words: list[str]
    is_escaped: bool
    """Whether é is typed as an escape."""


def some_line(chance, kind, number, odd):
    middle = chance.choices([*odd, *HOLES[kind], "plainly"], k=chance.randint(0, 3))
    ending = chance.choice(["now.", 'now "so."', "now 'so.'"])
    words = ["Please say this word", f"w{number}", *(f"{x} to" if x in odd else x for x in middle)]
    return Line([*words, ending], chance.random() < 0.5)


def typed(line, kind, quote):
    def text(word):
        if kind in ("f", "format"):
            word = re.sub("[{}]", r"\g<0>\g<0>", word)
        if kind == "percent":
            word = word.replace("%", "%%")
        if "raw" in kind:
            return word
        word = word.replace("\\", "\\\\").replace("é", "\\u00e9" if line.is_escaped else "é")
        return word if len(quote) == 3 else word.replace(quote, "\\" + quote)

    def hole(word):
        return f"{quote} + shop + {quote}" if kind == "sum" else word

    return " ".join(hole(x) if x in HOLES[kind] else text(x) for x in line.words)


def python_source(chance):
    kind = chance.choice(["plain", "raw", "f", "f", "format", "percent", "sum"])
    layouts = ["block", "dedent", "cleandoc", "stripped"] * (kind != "sum")
    layout = chance.choice(layouts + ["pieces", "pieces"] * (kind != "raw"))
    prefix, newline = {"raw": "r", "f": "f"}.get(kind, ""), chance.choice(["\n", "\r\n"])
    quotes = ['"', "'"] if layout == "pieces" else [chance.choice(['"""', "'''"])]
    comments = chance.choice([[""], ["", "  # why"]])

    def spell(lines):
        if layout == "pieces":
            rows = []
            for line in lines:
                own = random.Random(line.words[1])
                quote, comment = own.choice(quotes), own.choice(comments)
                rows.append(f"    {prefix}{quote}{typed(line, kind, quote)}\\n{quote}{comment}\n")
            value = f"(\n{''.join(rows)})"
        else:
            quote = quotes[0]
            body = "\n".join(typed(line, kind, quote) for line in lines)
            block = f"{prefix}{quote}\n{textwrap.indent(body, '    ')}\n    {quote}"
            value = {
                "block": f"{prefix}{quote}{body}{quote}",
                "dedent": f"textwrap.dedent({block})",
                "cleandoc": f"inspect.cleandoc({block})",
                "stripped": f"textwrap.dedent({block}.strip())",
            }[layout]
        value += {"format": ".format(**VALUES)", "percent": " % VALUES"}.get(kind, "")
        return f"before = 'é'\nS = {value}\nafter = 2  # end\n".replace("\n", newline)

    return kind, ODD, spell


def script_source(chance):
    kind = chance.choice(["template", "String.raw", "sum", "plain"])
    comments, trim = chance.choice([[""], ["", " // why"]]), chance.choice(["", ".trim()"])

    def spell(lines):
        if kind in ("sum", "plain"):
            rows = []
            for line in lines:
                own = random.Random(line.words[1])
                quote, comment = own.choice(['"', "'"]), own.choice(comments)
                rows.append(f"  {quote}{typed(line, kind, quote)}\\n{quote}{comment}\n")
            value = f"(\n{'  +'.join(rows)})"
        else:
            body = "\n".join(typed(line, kind, "`") for line in lines)
            value = f"{'String.raw' * (kind == 'String.raw')}`{body}`"
        return f"const before = 'é';\nconst S: string = {value}{trim};\n// end\n"

    return kind, [x for x in ODD if x != "`" or kind != "String.raw"], spell


def run_python(sources):
    def value(source):
        scope = {**VALUES, "VALUES": VALUES, "textwrap": textwrap, "inspect": inspect}
        exec(source, scope)
        return scope["S"]

    return [value(source) for source in sources]


def run_node(sources):
    program = """
        const [values, sources] = JSON.parse(require("fs").readFileSync(0, "utf8"));
        const run = (code) => Function(...Object.keys(values), code + ";return S");
        console.log(JSON.stringify(sources.map((code) => run(code)(...Object.values(values)))));
    """
    given = json.dumps([VALUES, [x.replace("S: string", "S") for x in sources]])
    done = subprocess.run(
        ["node", "-e", program], input=given, capture_output=True, encoding="utf-8", check=True
    )
    return json.loads(done.stdout)


def sent(prompt):
    return render(prompt, SCENARIO)[0].text


def edits_of(chance, prompt, lines, kind, odd):
    """Each with the lines that should result, and those of them that it must leave alone."""
    at = chance.randrange(len(lines))
    others = lines[:at] + lines[at + 1 :]
    gone = frozenset(chance.sample(range(len(lines)), chance.randint(1, len(lines) - 1)))
    left = [line for number, line in enumerate(lines) if number not in gone]
    yield "prune", lambda: pruned(prompt, gone)[None], left, left

    holes = [word for word in lines[at].words if word in HOLES[kind]]
    chance.shuffle(holes)
    new = Line(["Now tell", "w9", chance.choice(odd), "to", *holes, 'them "so."'], False)
    assert len(variables_of(prompt, at)) == len(set(holes))
    wording, changed = " ".join(new.words), [*lines[:at], new, *lines[at + 1 :]]
    yield "reword", lambda: reworded(prompt, at, wording).text, changed, others

    added = Line(["Add", "w8", "too."], False)
    longer = [*lines[: at + 1], added, *lines[at + 1 :]]
    yield "add", lambda: edited_text(prompt, Variant(added=((at, "Add w8 too."),))), longer, others


@pytest.mark.parametrize(
    ("file", "generate", "run"),
    [("a.py", python_source, run_python), ("a.ts", script_source, run_node)],
)
def test_a_string_is_sent_as_its_program_makes_it_and_an_edit_changes_nothing_else(
    file, generate, run
):
    chance, cases, refused = random.Random(20), [], []
    while len(cases) < 600:
        kind, odd, spell = generate(chance)
        lines = [some_line(chance, kind, number, odd) for number in range(chance.randint(2, 4))]
        lines[-1].words[-1] = "now."  # Else it could not be typed before three quotes.
        source = spell(lines)
        prompt = parse(source, f"{file}::S")
        if len(prompt.segments) != len(lines):
            continue
        cases.append((source, source, sent(prompt)))
        for name, edit, expected, staying in edits_of(chance, prompt, lines, kind, odd):
            try:
                edited = edit()
            except InputError:
                refused.append(kind)
                continue
            for line in staying:
                spellings = (typed(line, kind, x)[:-1] for x in ('"', "'", "`", '"""'))
                assert any(x in edited for x in spellings), (name, source, edited)
            assert edited.count("why") == source.count("why")
            assert edited[: prompt.segments[0].start].startswith(source[: source.index("S")])
            assert edited.endswith(source.splitlines(keepends=True)[-1])
            # A last line that ends in a quote is typed by hand with an escape too.
            wanted = re.sub(r"""(?<=\.)(["'])(?=\1{3})""", r"\\\1", spell(expected))
            cases.append((edited, wanted, sent(parse(edited, prompt.name))))

    made, wanted = run([x[0] for x in cases]), run([x[1] for x in cases])
    for (source, _, text), value, right in zip(cases, made, wanted, strict=True):
        assert value.rstrip("\n") == right.rstrip("\n"), source
        assert text == value.lstrip("\n").rstrip(), source
    assert set(refused) <= {"raw", "String.raw"}
    assert len(refused) < len(cases) / 20
