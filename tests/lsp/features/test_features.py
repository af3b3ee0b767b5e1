import ablato
from ablato.lsp.analysis import Analysis
from ablato.lsp.features.diagnostics import findings
from ablato.lsp.features.hover import hover_at
from ablato.tracking import track
from tests.present.runs import made_up_run, twin_of


def analysed(text, *outcomes, now=None):
    prompt = ablato.parse(now or text, name="a.prompt")
    run = made_up_run(ablato.parse(text, name="a.prompt"), *outcomes)
    return Analysis(prompt, track([run], prompt))


def test_each_verdict_has_its_severity():
    outcomes = [
        ("harmful", "warning"),
        ({"verdict": "ignored", "reason": "disobeyed"}, "warning"),
        ({"verdict": "ignored", "reason": "default"}, "info"),
        ("redundant", "hint"),  # The twin that stays.
        *[(verdict, "hint") for verdict in ("critical", "high", "low", "contextual")],
        *[(verdict, "hint") for verdict in ("untested", "inconclusive")],
    ]
    text = "".join(f"- Item {number}\n" for number in range(len(outcomes)))
    found = findings(analysed(text, *(outcome for outcome, _ in outcomes)))
    assert [each.severity for each in found] == [severity for _, severity in outcomes]


def test_twins_point_at_each_other_and_only_one_fades():
    first, second = findings(analysed("Be warm.\nBe friendly.\n", twin_of(1), twin_of(0)))
    assert (first.related[0][0], second.related[0][0]) == (second.place, first.place)
    assert sorted([first.faded, second.faded]) == [False, True]


def test_a_twin_is_named_by_the_line_it_is_on_now():
    text = "Be warm.\nBe friendly.\n"
    analysis = analysed(text, twin_of(1), twin_of(0), now="Hello.\n\n" + text)
    assert findings(analysis)[0].message == "redundant (stale): twin of line 4"
    assert "Twin of line 4." in hover_at(analysis, 10, {}).markdown
