"""Sweep: on which inputs does a variant answer otherwise than the whole prompt?

Each input is asked of both. Whatever seems to tell the two apart is asked again for as long as it
does. If the variant changes nothing, either reply of a fresh pair is as likely to show a lead, so
a bet on the variant's is fair, and what it has won is an e-value.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice

from ablato.measure import policy
from ablato.measure.bound import changed_decisions, steady_decisions, unbounded
from ablato.measure.evidence import Evidence, Row
from ablato.measure.features.shape import LENGTH
from ablato.measure.leads import Lead, Telling, alternatives, departures
from ablato.measure.subject import WHOLE, Variant

_STAKES = (0.5, 0.95)
"""Of the wealth, bet in equal parts: on a lead that mostly holds, and on one that always does."""
_WORTH_BLAME = 5.0
"""The e-value of three fresh pairs that bear out a lead with a reason to be expected."""
_WORTH_BLAME_IF_OWN = 2.9
"""Two pairs, where a witness has lost or gained a line's own words."""
_WORTH_BLAME_BY_ITSELF = 30.0
"""For one of the thousands that have none. A search in vain costs far more than these pairs."""
_GLARING = 4.5
"""Standard errors. No fresh pair is needed to take such a lead to blame."""
_LEADS_OF_A_KIND = 4
_MOST_WITNESSES = 24
"""At a time. Others with the same cause need no replies of their own."""
_MOST_GROUPS = 4
_MOST_PAIRS = 64
_MOST_PAIRS_OF_AN_INPUT = 24


@dataclass(frozen=True)
class Sweep:
    changes: tuple[Lead, ...] = ()
    doubts: tuple[Lead, ...] = ()
    """Neither confirmed nor ruled out."""
    waiting: tuple[Lead, ...] = ()
    """Witnesses that were not followed up, as others were confirmed first."""

    def __add__(self, other: "Sweep") -> "Sweep":
        return Sweep(
            self.changes + other.changes, self.doubts + other.doubts, self.waiting + other.waiting
        )

    @property
    def leads(self) -> tuple[Lead, ...]:
        return self.changes + self.doubts

    @property
    def inputs(self) -> list[int]:
        return list(
            dict.fromkeys(at for lead in (*self.leads, *self.waiting) for at in lead.inputs)
        )


@dataclass
class _Bet:
    lead: Lead
    patience: int
    """Pairs that it may take to get ahead."""
    goal: float
    pairs: int = 0
    wins: int = 0
    losses: int = 0

    @property
    def wealth(self) -> float:
        return sum((1 + x) ** self.wins * (1 - x) ** self.losses for x in _STAKES) / len(_STAKES)

    @property
    def is_spent(self) -> bool:
        return self.pairs >= (
            _MOST_PAIRS
            if self.lead.gap < policy.HALF or len(self.lead.inputs) > 1
            else _MOST_PAIRS_OF_AN_INPUT
        )

    @property
    def is_promising(self) -> bool:
        """It is ahead at half the rate that was seen at first, or has had no chance yet."""
        is_ahead = self.wealth > 1 and 2 * (self.wins - self.losses) >= self.lead.gap * self.pairs
        return is_ahead or (self.pairs < self.patience and self.wins >= self.losses)

    @property
    def has_won(self) -> bool:
        return self.wealth >= self.goal

    @property
    def confirmed(self) -> Lead:
        """The lead was picked for a wide gap, so fresh pairs tell its size better."""
        fresh = (self.wins - self.losses) / self.pairs
        return replace(self.lead, gap=(fresh + min(self.lead.gap, fresh)) / 2)

    def settle(self, pairs: Iterable[tuple[Row, Row]]) -> None:
        for whole, other in pairs:
            if whole.input in self.lead.inputs:
                difference = self.lead.shows_in(other) - self.lead.shows_in(whole)
                self.pairs += 1
                self.wins += difference > 0
                self.losses += difference < 0


@dataclass
class Sweeper:
    evidence: Evidence
    variant: Variant
    bound: float
    """A steady decision that may change in this share of the replies is a doubt."""
    unexplained: Sequence[Lead] = ()
    """Changes that blame has given up on. After one, length and loose wording are not followed."""
    reads_wording: bool = True
    """Whether words that no line points to can be a lead, where there are many replies."""
    is_final: bool = False
    """No blame follows, so a change must be confirmed here."""
    known: Sequence[Lead] = ()
    """Effects of an earlier run, which are tried whatever else shows."""
    _turn: int = field(default=0, init=False)

    async def sweep(self, inputs: Sequence[int], rounds: int = 1) -> Sweep:
        """With several rounds any feature can tell, and steady decisions are bounded too."""
        for count in (2, rounds) if rounds > 2 and not self.is_final else (rounds,):
            usual = min(count, max(math.ceil(policy.NEARLY_ALL * count), 3))
            sides = ((WHOLE, usual), (self.variant, count))
            await self.evidence.fill((side, at, size) for side, size in sides for at in inputs)
            # An edit can make a line that it left alone lose its effect.
            lines = range(len(self.evidence.subject.lines)) if self.is_final else self.variant
            telling = await asyncio.to_thread(Telling, self.evidence, lines)
            leads = await asyncio.to_thread(self._nominated, inputs, count, telling)
            glaring = [x for x in leads if x.score >= _GLARING]
            if glaring and rounds > 1 and not self.is_final:
                # Witnesses that a line's own words point to ride along at little cost.
                wide = {x.feature for x in leads if len(x.inputs) > 1}
                own = (x for x in leads if x.feature not in wide and telling.lines_of(x))
                sure = (x for x in own if x.gap >= policy.NEARLY_ALL)
                return Sweep(tuple(dict.fromkeys((*_strongest(glaring), *sure))), (), tuple(leads))
        bets = [self._bet(lead, len(leads), telling) for lead in leads]
        swept = await self._followed_up(bets, telling)
        if rounds > 1 and (self.is_final or not swept.changes):
            swept += await self._bounded(inputs, swept.changes)
        return swept

    def _bet(self, lead: Lead, rivals: int, telling: Telling) -> _Bet:
        is_echo = lead.feature.rule is None and " " in lead.feature.term
        is_own = bool(telling.lines_of(lead)) and not is_echo
        is_steady = lead.rate_in(self.evidence.rows(WHOLE, lead.inputs)) <= policy.NEGLIGIBLE
        is_expected = is_own or lead in self.known or (lead.feature.is_decision and is_steady)
        goal = _WORTH_BLAME if is_expected else _WORTH_BLAME_BY_ITSELF
        # A rule that no dropped line states slips now and then on either side.
        may_slip = is_expected and (is_own or lead.feature.rule is None)
        patience = math.ceil((1 + may_slip * (1 + 2 * self.is_final)) / max(lead.gap, 0.2)) + 2 * (
            len(lead.inputs) > 1
        )
        goal = _WORTH_BLAME_IF_OWN if is_own and len(lead.inputs) == 1 else goal
        return _Bet(lead, patience, rivals / policy.FALSE_ALARM_RATE if self.is_final else goal)

    def _sides(self, inputs: Sequence[int]) -> tuple[list[Row], list[Row]]:
        return self.evidence.rows(self.variant, inputs), self.evidence.rows(WHOLE, inputs)

    def _is_given_up(self, lead: Lead) -> bool:
        return any(
            x.feature == lead.feature and not set(x.inputs).isdisjoint(lead.inputs)
            for x in self.unexplained
        )

    def _nominated(self, inputs: Sequence[int], rounds: int, telling: Telling) -> list[Lead]:
        sample, reference = self._sides(inputs)
        every, taken = departures(sample, reference), Counter[object]()
        every = [lead for lead in every if not self._is_given_up(lead)]
        ignores_wording = bool(self.unexplained)
        reads_wording = rounds > 2 and self.reads_wording
        leads = [lead for lead in self.known if set(lead.inputs) <= set(inputs)]
        for lead in every:
            is_wide = len(lead.inputs) > 1 or len(inputs) == 1
            least_gap = 0.4 if self.is_final and telling.lines_of(lead) else policy.HALF
            if lead.score < 1.5 if is_wide and rounds > 1 else lead.gap <= least_gap:
                continue
            if (
                rounds == 1
                and len(lead.inputs) > 1
                and lead.score < (3 if self.is_final else math.inf)
            ):
                continue
            is_phrase = reads_wording and is_wide and lead.change.kind == "loses"
            if ignores_wording and not (
                is_phrase or lead.feature.is_decision or telling.lines_of(lead)
            ):
                continue
            is_telling = telling(lead)
            least = 2.0 if lead.feature in LENGTH else 2.6
            is_clear = lead.score >= least if is_wide else lead.gap == 1 or lead.score >= _GLARING
            is_glaring = lead.score >= _GLARING
            if is_telling or (reads_wording and is_clear) or is_glaring:
                kind = is_wide or lead.inputs, is_telling, tuple(telling.lines_of(lead))
                taken[kind] += 1
                if taken[kind] <= _LEADS_OF_A_KIND:
                    is_weak = rounds > 1 and is_wide and lead.gap < policy.NEARLY_ALL
                    # It may have missed the other inputs by chance.
                    wider = is_weak and lead.feature.is_decision
                    leads += [*steady_decisions([lead] * wider, sample, reference)] or [lead]
        if reads_wording:
            leads += (x for x in alternatives(every, sample, reference) if not self._is_given_up(x))
        return list(dict.fromkeys(leads))

    async def _followed_up(self, bets: list[_Bet], telling: Telling) -> Sweep:
        """All get a first look. The survivors go on in groups, of which one that wins is enough."""
        await self._look(bets)
        waiting, changes, doubts = [bet for bet in bets if bet.is_promising], list[Lead](), []
        for _ in range(_MOST_GROUPS):
            group, waiting = _next_group(waiting, telling)
            while live := _undecided(group, self.is_final):
                await self._look(live)
            changes += [bet.confirmed for bet in group if bet.has_won]
            asked = {lead.inputs for lead in changes if len(lead.inputs) == 1 and not self.is_final}
            alongside = (x for x in group if x.lead.inputs in asked and x.wealth > 1)
            changes += [x.lead for x in alongside if telling.lines_of(x.lead) and not x.has_won]
            waiting += [
                x
                for x in group
                if x.is_promising and not (x.has_won or x.is_spent or self.is_final)
            ]
            doubts += [x.lead for x in group if x.is_spent and _WORTH_BLAME <= x.wealth < x.goal]
            causes = {lead.feature for lead in changes}
            rest = [bet for bet in waiting if bet.lead.feature not in causes]
            if changes and not (self.is_final and rest):
                break
            waiting = rest
        left = tuple(bet.lead for bet in waiting)
        if not changes:
            return Sweep((), (*doubts, *left))
        found = tuple(changes) if self.is_final else _strongest(changes)
        return Sweep(found, tuple(doubts), left)

    async def _bounded(self, inputs: Sequence[int], confirmed: Sequence[Lead]) -> Sweep:
        """A decision that changed now and then gets replies until it is confirmed or ruled out."""
        bets: dict[object, _Bet] = {}
        goal = _LEADS_OF_A_KIND / policy.FALSE_ALARM_RATE if self.is_final else _WORTH_BLAME
        explained = {lead.feature for lead in (*confirmed, *self.unexplained)}
        for _ in range(_MOST_PAIRS // 8 * round(policy.NOTABLE / self.bound) + 1):
            sides = self._sides(inputs)
            suspects = (x for x in changed_decisions(*sides) if x.feature not in explained)
            # Each further look is a chance to slip through, so it must clear a lower bound.
            bound = self.bound * (policy.NEARLY_ALL if bets else 1)
            doubts = unbounded(suspects, *sides, bound)[:_LEADS_OF_A_KIND]
            live = [bets.setdefault((x.feature, x.is_gain), _Bet(x, 0, goal)) for x in doubts]
            if won := tuple(bet.confirmed for bet in live if bet.has_won):
                return Sweep(won)
            if not live or confirmed:
                break
            await self._look(live, at_least=8)
        return Sweep((), tuple(unbounded(doubts, *self._sides(inputs), self.bound)))

    async def _look(self, bets: Sequence[_Bet], at_least: int = 1) -> None:
        """Each look has half as many pairs as a lead has had, so that few looks are needed."""
        wanted = Counter[int]()
        for bet in bets:
            size = max(
                bet.patience - bet.pairs if len(bet.lead.inputs) > 1 else 1,
                bet.pairs // 2,
                at_least,
            )
            wanted |= Counter(islice(cycle(bet.lead.inputs), self._turn, self._turn + size))
        self._turn += max(len(wanted), 1)
        inputs = list(wanted.elements())
        rows = await self.evidence.fresh(
            [(side, at) for side in (WHOLE, self.variant) for at in inputs]
        )
        pairs = [
            (x, y) for x, y in zip(rows[: len(inputs)], rows[len(inputs) :], strict=True) if x and y
        ]
        for bet in bets:
            bet.settle(pairs)
            if not any(whole.input in bet.lead.inputs for whole, _ in pairs):
                bet.pairs += _MOST_PAIRS  # Its replies are all empty at the token limit.


def _undecided(bets: Sequence[_Bet], is_final: bool) -> list[_Bet]:
    """Once a lead has won, blame can start on its inputs, and their other leads can wait."""
    won = [bet.lead for bet in bets if bet.has_won]
    features = {lead.feature for lead in won if len(lead.inputs) > 1}
    inputs = set() if is_final else {lead.inputs[0] for lead in won if len(lead.inputs) == 1}
    has_wide = bool(features) and not is_final
    return [
        bet
        for bet in bets
        if bet.is_promising
        and not (bet.has_won or bet.is_spent or bet.lead.feature in features)
        and not (has_wide if len(bet.lead.inputs) > 1 else bet.lead.inputs[0] in inputs)
    ]


def _strongest(leads: Sequence[Lead]) -> tuple[Lead, ...]:
    """One cause moves many features. The fainter ones would only ask for more inputs a variant."""
    widest = max((lead.gap for lead in leads if len(lead.inputs) > 1), default=0.0)
    wide = {x.feature for x in leads if len(x.inputs) > 1 and x.gap >= policy.NEARLY_ALL}
    apart = (x for x in leads if len(x.inputs) > 1 or x.feature not in wide)
    return tuple(x for x in apart if x.gap >= 0.7 * widest or x.feature.is_decision)


def _next_group(bets: Sequence[_Bet], telling: Telling) -> tuple[list[_Bet], list[_Bet]]:
    """Witnesses that seem to have different causes, and the rest."""
    chosen, causes = set[int](), Counter[object]()
    for bet in sorted(bets, key=lambda bet: not telling.lines_of(bet.lead)):
        at, *others = bet.lead.inputs
        lines = tuple(telling.lines_of(bet.lead))
        cause = lines or bet.lead.feature
        has_room = len(chosen) < _MOST_WITNESSES and causes[cause] < (
            1 if lines else _LEADS_OF_A_KIND
        )
        if not others and at not in chosen and has_room:
            chosen.add(at)
            own = (x.lead for x in bets if x.lead.inputs == (at,))
            causes.update({tuple(telling.lines_of(x)) or x.feature for x in own})
    group = [x for x in bets if len(x.lead.inputs) > 1 or x.lead.inputs[0] in chosen]
    return group, [x for x in bets if len(x.lead.inputs) == 1 and x.lead.inputs[0] not in chosen]
