"""After an edit: which of the last run's needed lines still have their effect?"""

from collections.abc import Mapping, Sequence

from ablato.measure import policy
from ablato.measure.bound import rise
from ablato.measure.evidence import Evidence, inputs_named
from ablato.measure.leads import Lead
from ablato.measure.subject import WHOLE, Variant
from ablato.results import SegmentResult, Sign

_INPUTS_A_SIGN = 3
_REPLIES_ALONE = 4


async def still_needed(evidence: Evidence, known: Mapping[int, SegmentResult]) -> dict[int, Lead]:
    """All are dropped at once, as each has a sign of its own. One that fails is tried alone."""
    signs = {line: result.sign for line, result in known.items() if result.sign}
    holding = await _showing(evidence, signs, frozenset(signs), 1)
    for line in sorted(signs.keys() - holding.keys()):
        alone = frozenset({line, *known[line].partners})
        holding |= await _showing(evidence, {line: signs[line]}, alone, _REPLIES_ALONE)
    return holding


async def taken_over(evidence: Evidence, signs: Sequence[Sign], new: Variant) -> list[Lead]:
    """The effects of edited lines that show when the new ones are dropped."""
    found = await _showing(evidence, dict(enumerate(signs)), new, 1) if new else {}
    return list(dict.fromkeys(found.values()))


async def _showing(
    evidence: Evidence, signs: Mapping[int, Sign], variant: Variant, replies: int
) -> dict[int, Lead]:
    witnesses = (inputs_named(evidence, x.scenarios)[:_INPUTS_A_SIGN] for x in signs.values())
    inputs = sorted(set().union(*witnesses))
    await evidence.fill((side, at, replies) for side in (WHOLE, variant) for at in inputs)
    sides = evidence.rows(variant, inputs), evidence.rows(WHOLE, inputs)
    leads = {line: Lead.from_sign(sign, evidence) for line, sign in signs.items()}
    return {line: x for line, x in leads.items() if x and rise(x, *sides)[0] >= policy.HALF}
