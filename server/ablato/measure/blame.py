"""Blame: which lines are behind a change?

Each suspect is dropped from each variant by a coin. If a line does nothing, no reply can predict
its coin, whatever the noise. So any bet on the coin that sees only replies and earlier coins is
fair, and what a line's bets have won is an e-value. One e-BH over those decides for the whole run.
See Shaer, Maman and Romano, "Model-X sequential testing for conditional independence via testing
by betting" (2023).

The inputs share each variant, and with it the provider's prompt cache. So the variant is the unit
of evidence: it has one coin for each line, and settles one bet.
"""

import asyncio
import math
import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np
from scipy.special import logsumexp

from ablato.measure import policy
from ablato.measure.evidence import Evidence, Row
from ablato.measure.leads import Lead, Telling, departures
from ablato.measure.statistics import Floats, discoveries
from ablato.measure.subject import WHOLE, OnFound, Variant

_BETS = {
    (0.03, 0.97): 0.40,  # all or nothing
    (0.25, 0.97): 0.10,  # other lines are needed too
    (0.55, 0.97): 0.10,
    (0.75, 0.98): 0.05,  # one of several phrases is lost
    (0.03, 0.60): 0.17,  # a twin must go too
    (0.02, 0.25): 0.12,  # now and then
    (0.25, 0.65): 0.06,  # a shift in what varies anyway
}
"""How often a lead shows with a line and without it, and the share of the stake on that guess."""
_KEPT, _DROPPED = np.array(list(_BETS)).T
_SUREST = 4.0
"""Log odds. One slip must not cost a line all that it has won."""
_MOST_SIGNS = 600
_FIRST_WAVE, _WAVE = 8, 4
_MOST_TOSSES = 48
_MOST_TOSSES_OF_A_SCREEN = 24
_LEAST_GROWTH = 0.1
"""Of the log of a true cause's wealth, for each toss. A twin's grows by a quarter."""
_PROMISING = math.log(5)
_OUT_OF_THE_RACE = 5.0
"""So far behind the best line on each lead."""
_EXPLAINS = math.log(20)


@dataclass(frozen=True)
class Toss:
    chances: Floats
    """Of being dropped, for each line."""
    suspects: Variant
    dropped: Variant
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class _Standing:
    """The bets of one search, as logs."""

    signs: Sequence[Lead]
    by_sign: Floats
    """What each line has won on each sign, had it staked all there."""
    weighted: Floats
    """With the share of its stake that it gave to the sign."""

    def lead_of(self, line: int) -> Lead:
        return self.signs[int(self.weighted[line].argmax())]


class Blame:
    def __init__(
        self, evidence: Evidence, lines: Collection[int], on_found: OnFound = lambda _line: None
    ) -> None:
        self._on_found = on_found
        self.needed: dict[int, list[Lead]] = {}
        """The lines that were found, each with what shows without it, the surest first."""
        self.tosses: list[Toss] = []
        self._evidence, self._lines = evidence, sorted(lines)
        self._log_e = np.zeros(len(evidence.subject.lines))
        self._dice = random.Random(" ".join(line.wording for line in evidence.subject.lines))

    def e_value(self, line: int) -> float:
        return math.exp(min(self._log_e[line], 700))

    def assume(self, line: int, leads: list[Lead]) -> None:
        """An earlier run has found it."""
        self.needed[line], self._log_e[line] = leads, math.inf

    async def search(
        self,
        leads: Sequence[Lead],
        suspects: Variant,
        without: Variant = WHOLE,
        most: int = _MOST_TOSSES,
    ) -> list[int]:
        """Tosses until each lead has a cause or none is likely. Gives the suspects that won most.

        With no leads it screens: it follows whatever the shared inputs show.
        `without` is dropped from every variant.
        """
        is_screen, tosses = not leads, list[Toss]()
        inputs = list(self._evidence.subject.shared) if is_screen else self._inputs_for(leads)
        # A line risks little unless a lead points to it, so that no search rules it out for good.
        stakes, before = (
            np.full(len(self._log_e), max(0.15 * (1 + is_screen), 0.5 / len(suspects or [0]))),
            self._log_e.copy(),
        )
        telling = Telling(self._evidence, suspects)
        stakes[[x for lead in leads for x in _pointed_at(lead, telling)]] = 0.5
        won, suspects_at_first = np.zeros(len(before)), suspects
        chances = np.full(len(before), 0.35 if is_screen else 0.5)
        most = _MOST_TOSSES_OF_A_SCREEN if is_screen else most
        found: set[int] = set()
        following = list(leads)
        while suspects and inputs and len(tosses) < most:
            size = _WAVE if tosses else _FIRST_WAVE
            wave = await self._toss(size, chances, suspects, without, inputs)
            standing, winnings, striking = await asyncio.to_thread(
                self._settle, leads, tosses, wave, suspects_at_first
            )
            tosses += wave
            won += winnings
            for line in suspects:
                self._log_e[line] = before[line] + np.logaddexp(
                    math.log1p(-stakes[line]), math.log(stakes[line]) + won[line]
                )
            found |= self._convict(suspects, standing, leads)
            suspects -= found
            following = _unexplained(
                striking if is_screen else following,
                standing,
                found,
                suspects,
                len(tosses),
                not is_screen,
            )
            hopefuls = [x for x in sorted(suspects) if won[x] >= _PROMISING and winnings[x] > 0]
            hoped = [standing.lead_of(line) for line in hopefuls if standing.signs]
            live = following + [replace(x, gap=1.0) for x in hoped]
            inputs = self._inputs_for(live)
            if is_screen and len(tosses) < 2 * _FIRST_WAVE:
                # A line that only overrides another shows in few variants, and in no sweep.
                inputs = inputs or self._in_turn(self._evidence.subject.shared, 1)
            chances = _next_chances(following * (not is_screen), standing, suspects, tosses)
        return [line for line in sorted(suspects) if won[line] >= _PROMISING]

    async def _toss(
        self,
        count: int,
        chances: Floats,
        suspects: Variant,
        without: Variant,
        inputs: Sequence[int],
    ) -> list[Toss]:
        drops = [
            frozenset(x for x in sorted(suspects) if self._dice.random() < chances[x])
            for _ in range(count)
        ]
        rows = await self._evidence.fresh([(x | without, at) for x in drops for at in inputs])
        size = len(inputs)
        wave = [
            Toss(chances, suspects, dropped, tuple(filter(None, rows[n * size : (n + 1) * size])))
            for n, dropped in enumerate(drops)
        ]
        self.tosses += wave
        return wave

    def _settle(
        self, leads: Sequence[Lead], past: Sequence[Toss], wave: Sequence[Toss], suspects: Variant
    ) -> tuple[_Standing, Floats, list[Lead]]:
        """The standing, the log of what each line won in this wave, and the leads to follow.

        The stakes may depend on the past and on this wave's replies, but never on its coins.
        """
        rows = [row for toss in (*past, *wave) for row in toss.rows]
        reference = self._evidence.rows(WHOLE, dict.fromkeys(row.input for row in rows))
        telling, seen = Telling(self._evidence, suspects), departures(rows, reference)
        seen = [x for x in seen if len(x.inputs) == 1 or x.score >= 1.5]
        seen.sort(key=lambda x: not (telling(x) or _is_striking(x, telling)))
        wide = {x.feature for x in seen if len(x.inputs) > 1 and _is_striking(x, telling)}
        # In tosses a lead shows only as often as its line is dropped.
        live = [
            replace(x, gap=min(2 * x.gap, 1.0))
            for x in seen
            if _is_striking(x, telling) and (len(x.inputs) > 1 or x.feature not in wide)
        ]
        signs = list(dict.fromkeys((*leads, *seen[:_MOST_SIGNS])))
        if not signs:
            nothing = np.zeros((len(self._log_e), 0))
            return _Standing(signs, nothing, nothing), np.zeros(len(self._log_e)), []
        shares = np.log(_stakes(signs, leads, telling, len(self._log_e)))
        guesses = np.log(list(_BETS.values()))
        earlier = _winnings(signs, leads, past, len(self._log_e)) + guesses
        before = logsumexp(earlier, axis=2)
        after = logsumexp(earlier + _winnings(signs, leads, wave, len(self._log_e)), axis=2)
        winnings = logsumexp(after + shares, axis=1) - logsumexp(before + shares, axis=1)
        return _Standing(signs, after[:, :-1], (after + shares)[:, :-1]), winnings, live

    def _convict(self, suspects: Variant, standing: _Standing, leads: Sequence[Lead]) -> set[int]:
        passed = discoveries([self.e_value(line) for line in self._lines])
        found = {x for x, is_so in zip(self._lines, passed, strict=True) if is_so} & suspects
        for line in sorted(found) if standing.signs else ():
            order = np.argsort(-standing.weighted[line], kind="stable").tolist()
            best = standing.weighted[line, order[0]]
            self._on_found(line)
            self.needed[line] = [
                standing.signs[at]
                for at in order
                if standing.weighted[line, at] >= best - _EXPLAINS
                or (standing.signs[at] in leads and standing.by_sign[line, at] >= _PROMISING)
            ]
        return found & self.needed.keys()

    def _inputs_for(self, leads: Sequence[Lead]) -> list[int]:
        """Each witness, and of a wide lead's inputs enough for it to show in most variants."""
        inputs = dict.fromkeys(lead.inputs[0] for lead in leads if len(lead.inputs) == 1)
        for lead in leads:
            lacking = math.ceil(0.8 / max(lead.gap, 0.15)) - len(inputs.keys() & {*lead.inputs})
            others = [at for at in lead.inputs if at not in inputs]
            inputs |= dict.fromkeys(self._in_turn(others, min(max(lacking, 0), len(others))))
        return list(inputs)

    def _in_turn(self, inputs: Sequence[int], count: int) -> list[int]:
        start = len(self.tosses) // _WAVE
        return list(islice(cycle(inputs), start, start + count))


def _pointed_at(lead: Lead, telling: Telling) -> list[int]:
    own, near = telling.lines_of(lead), telling.lines_near(lead)
    return [line for line in own if line in near] or own or near


def _is_striking(lead: Lead, telling: Telling) -> bool:
    """Worth more replies for its own sake, though no line stands out yet."""
    if len(lead.inputs) > 1:
        return lead.score >= (2.5 if lead.feature.is_decision else 3.5)
    is_own_loss = not lead.is_gain and bool(telling.lines_of(lead))
    return lead.gap >= 0.2 and (is_own_loss or (lead.feature.is_decision and telling(lead)))


def _stakes(signs: Sequence[Lead], leads: Sequence[Lead], telling: Telling, lines: int) -> Floats:
    """How each line splits its stake among the signs, and last on all the witnesses together."""
    is_own = np.zeros((lines, len(signs)))
    for column, sign in enumerate(signs):
        is_own[_pointed_at(sign, telling) if sign in leads else telling.lines_of(sign), column] = 1
    is_lead = np.array([sign.gap**2 * (sign in leads) for sign in signs])
    is_wide = np.array([len(x.inputs) > 1 for x in signs])
    is_telling = np.array([telling(x) and not telling.lines_of(x) for x in signs], float)
    scores = np.array([sign.score for sign in signs]) ** 4
    kinds = (
        (4, is_own * is_lead),
        (2, is_lead),
        (2, is_own),
        (1, is_wide * scores),
        (1, is_telling),
    )
    stakes = np.full((lines, len(signs)), 0.5 / len(signs))
    for weight, members in kinds:
        stakes += weight * members / members.sum(axis=-1, keepdims=True).clip(1e-9)
    return np.hstack([stakes, np.full((lines, 1), 1.0 if leads else 1e-9)])


def _winnings(
    signs: Sequence[Lead], leads: Sequence[Lead], tosses: Sequence[Toss], lines: int
) -> Floats:
    """The log of what each bet made over these tosses: line by sign by guess."""
    shown, asked = np.zeros((2, len(tosses), len(signs) + 1))
    is_dropped, is_kept = np.zeros((2, lines, len(tosses)))
    # A line that gates others shows a little in every witness.
    witnesses = {lead.inputs[0]: lead for lead in reversed(leads) if len(lead.inputs) == 1}
    for number, toss in enumerate(tosses):
        is_dropped[list(toss.dropped), number] = is_kept[
            list(toss.suspects - toss.dropped), number
        ] = 1
        rows = {row.input: row for row in toss.rows}
        outcomes = [[x.shows_in(rows[at]) for at in x.inputs if at in rows] for x in signs]
        outcomes.append([x.shows_in(rows[at]) for at, x in witnesses.items() if at in rows])
        shown[number], asked[number] = list(map(sum, outcomes)), list(map(len, outcomes))
    odds = np.multiply.outer(shown, np.log(_DROPPED / _KEPT))
    odds += np.multiply.outer(asked - shown, np.log((1 - _DROPPED) / (1 - _KEPT)))
    odds = odds.clip(-_SUREST, _SUREST)
    total = np.tensordot(is_dropped, odds, 1)
    for number, toss in enumerate(tosses):
        for chance in np.unique(toss.chances):
            tossed = (toss.chances == chance) & (is_dropped + is_kept)[:, number].astype(bool)
            total[tossed] -= np.log(chance * np.exp(odds[number]) + 1 - chance)
    return total


def _unexplained(
    leads: Sequence[Lead],
    standing: _Standing,
    found: Collection[int],
    suspects: Variant,
    tosses: int,
    is_confirmed: bool,
) -> list[Lead]:
    """Those that no line has been found for, and one still may."""
    columns: Mapping[Lead, int] = {sign: column for column, sign in enumerate(standing.signs)}

    def is_open(lead: Lead) -> bool:
        wealth = standing.by_sign[:, columns[lead]]
        if not suspects or any(wealth[line] >= _PROMISING for line in found):
            return False
        # A change in a decision may be rare, and has to be explained.
        patience = (
            _MOST_TOSSES * 2 // 3 if lead.feature.is_decision and not found else 2 * _FIRST_WAVE
        )
        best = wealth[list(suspects)].max() - _LEAST_GROWTH * tosses
        return bool(tosses < patience or best >= -1 if is_confirmed else best >= 1.5)

    return [x for x in leads if x in columns and is_open(x)]


def _next_chances(
    leads: Sequence[Lead], standing: _Standing, suspects: Variant, tosses: Sequence[Toss]
) -> Floats:
    """A coin tells most when it is fair and decides alone.

    Lines that are out of the race mostly go, which makes the variants short and cheap. A lead
    that seldom shows needs two lines gone, so then the likeliest partners mostly go too.
    """
    chances = np.full(len(standing.by_sign), 0.5)
    if not leads or len(tosses) <= _FIRST_WAVE:
        return chances
    ranked = sorted(suspects)
    columns = [standing.signs.index(lead) for lead in leads]
    wealth = standing.by_sign[np.ix_(ranked, columns)]
    is_near = wealth >= wealth.max(axis=0) - _OUT_OF_THE_RACE
    is_hopeful = is_near.any(axis=1) | (standing.weighted[ranked].max(axis=1) > 0)
    chances[np.array(ranked)[~is_hopeful]] = 0.85
    for lead, column in zip(leads, wealth.T, strict=True):
        first, *others = (ranked[at] for at in np.argsort(-column, kind="stable"))
        rivals = others[: max(int((column >= column.max() - 1).sum()) - 1, 1)]
        fair = (x for x in tosses if first in x.dropped and x.chances[rivals].max(initial=0) <= 0.5)
        rate = lead.rate_in(row for toss in fair for row in toss.rows)
        if len(columns) < _FIRST_WAVE and lead.gap >= policy.HALF and rate < 0.7 * lead.gap:
            chances[rivals] = 0.85 if len(rivals) <= 2 else 0.7
            break
    return chances
