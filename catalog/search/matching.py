"""Which products a query finds, and what had to be left out of its phrase for that."""

from dataclasses import replace
from functools import cached_property

from pyroaring import BitMap

from catalog.search import conditions, evidence
from catalog.search.conditions import Condition, Firmness
from catalog.search.filters import Filters
from catalog.search.parts import Part
from catalog.search.query import Query
from catalog.search.reading import Reading, named
from catalog.search.wishes import Wish
from catalog.search.words import terms
from catalog.shelf.index import Index
from catalog.vocabulary import kinds
from catalog.vocabulary.entries import load

#: With fewer pieces in stock than this, weaker evidence and kindred colours and kinds count too.
FEW = 5
#: For these, a mention in the description makes a piece close, but not exact.
PLAINLY_SHOWN = ("kinds", "colors", "materials")


class Match:
    """Make and use it inside `shelf.look_up`."""

    def __init__(self, index: Index, asked: Query, reading: Reading) -> None:
        self.index, self.reading = index, reading
        self.query = self._excluding(self.reading.applied_to(asked))
        self.filters = Filters(index, self.query)
        self._scope = self._not_ruled_out()
        self._allowed = self.filters.passing(self._scope)
        wanted = (wish for wish in self.reading.wishes if not wish.negated)
        self.conditions = {wish: self._condition(wish) for wish in wanted}
        self._soften()
        #: The products that the phrase means, before the filters.
        self.among = self._meant(is_filtered=asked != Query(asked.text, sort_by=asked.sort_by))
        self.ids = self.among & self._allowed
        self._unmet = [wish for wish, c in self._binding() if not self.ids.intersect(c.met_by)]

    def _excluding(self, query: Query) -> Query:
        """A colour that is ruled out is ruled out of each variant, so that none is offered."""
        negated = (w for w in self.reading.wishes if w.negated and w.topic == "colors")
        shades = [
            u.entry for wish in negated for u in wish.options if u.entry and not u.entry.parent
        ]
        names = evidence.families(self.index, shades) if shades else []
        return replace(query, exclude=(*query.exclude, *names)) if names else query

    def _not_ruled_out(self) -> BitMap:
        index, reading, ids = self.index, self.reading, self.index.everything
        for wish in reading.wishes:
            if wish.negated:
                ids = ids - conditions.ruled_out(index, wish)
        if reading.full_price:
            ids = ids & index.get("percent_off", 0)
        if reading.min_percent_off:
            shares = (n for n in index.postings["percent_off"] if n >= reading.min_percent_off)
            ids = ids & index.union("percent_off", shares)
        if gender := reading.filters.gender:
            others = (
                k
                for k, kind in load("kinds").items()
                if kind.fields.get("gender", gender) != gender
            )
            ids = ids - (evidence.of_kinds(index, others) & index.get("gender", ""))
        return ids

    def _condition(self, wish: Wish) -> Condition:
        condition, query = conditions.of(self.index, wish), self.query
        by_variant = query.size or query.in_stock_only or query.min_price or query.max_price
        if wish.topic != "colors" or not by_variant or query.color:
            return condition
        # A piece in red and in blue must have the size and the price in the colour asked for.
        names = self._families(wish)
        lacking = self.index.union("color", names)
        lacking -= Filters(self.index, replace(query, color=names)).passing(lacking)
        return replace(
            condition,
            holders=condition.holders - lacking,
            likely=condition.likely - lacking,
            akin=condition.akin - lacking,
            near=condition.near - lacking,
        )

    def _families(self, wish: Wish) -> list[str]:
        shades = [unit.entry for unit in wish.options if unit.entry and unit.topic == "colors"]
        shades += [load("colors")[key] for shade in shades for key in shade["with"]]
        return evidence.families(self.index, shades)

    def _soften(self) -> None:
        """Settle which conditions only rank, and which are the thing itself."""
        found = self.conditions
        for wish, condition in found.items():
            if wish.is_passing:
                boosts = condition.boosts if wish.topic == "companion" else [(condition.met_by, 2)]
                found[wish] = replace(condition, firmness=Firmness.PREFERENCE, boosts=boosts)
            elif wish.is_head and not self.reading.is_open:
                found[wish] = replace(condition, firmness=Firmness.ESSENTIAL)
        needs = [wish for wish in found if wish.topic == "needs"]
        needs.sort(key=lambda wish: any(entry.fields.get("secondary") for entry in wish.entries))
        for wish in needs[1:]:
            found[wish] = replace(found[wish], firmness=Firmness.PREFERENCE, favoured=BitMap())
        if needs and not self._chooses_kinds(needs[0]):
            found[needs[0]] = replace(found[needs[0]], firmness=Firmness.PREFERENCE)

    def _chooses_kinds(self, need: Wish) -> bool:
        """Return whether a need narrows the result, as it does unless the phrase does that well."""
        others = [(wish, condition) for wish, condition in self._binding() if wish is not need]
        named = [entry for wish, _ in others if wish.topic == "kinds" for entry in wish.entries]
        if not named:
            return True
        if any(entry.key not in kinds.DEPARTMENTS for entry in named):
            return False
        met = (condition.met_by for _, condition in others)
        return len(BitMap.intersection(self.conditions[need].holders, self._scope, *met)) >= FEW

    def _binding(self) -> list[tuple[Wish, Condition]]:
        """Return the conditions that narrow the result, the firmest first."""
        binding = (item for item in self.conditions.items() if item[1].firmness)
        return sorted(binding, key=lambda item: -item[1].firmness)

    def _meant(self, *, is_filtered: bool) -> BitMap:
        binding = [condition for _, condition in self._binding()]
        strict = BitMap.intersection(self._scope, self._scope, *(c.holders for c in binding))
        if not binding:
            return strict if self.reading.wishes else (self.by_name & strict or strict)
        # Being few must not depend on the page's filters, or their counts would be wrong.
        own = self._allowed
        if is_filtered:
            own = Filters(self.index, self._excluding(self.reading.filters)).passing(strict)
        plenty = (strict & own).intersection_cardinality(self.index.get("in_stock", True)) >= FEW
        if (plenty or self.reading.filters.sort_by) and strict.intersect(self._allowed):
            return strict | self._by_whole_name
        met = BitMap.intersection(self._scope, *(c.met_by for c in binding))
        if met.intersect(self._allowed):
            if self.reading.filters.sort_by:
                return met
            return (
                BitMap.intersection(self._scope, *(c.met_by | c.akin for c in binding))
                | self._by_whole_name
            )
        if self.by_name.intersect(self._allowed) and len(terms(self.reading.rest)) > 1:
            self.conditions = {}
            return self.by_name & self._scope
        return self._loosened(binding)

    def _loosened(self, binding: list[Condition]) -> BitMap:
        """Keep each condition that leaves something, or else its nearest, the firmest first."""
        ids, is_anchored = (
            self._scope,
            self.reading.is_open and self.query != Query(self.query.text),
        )
        for wish, condition in self._binding():
            choices = (condition.met_by | condition.akin, condition.near)
            kept = next((ids & c for c in choices if (ids & c).intersect(self._allowed)), None)
            if kept is not None:
                is_met = kept.intersect(condition.met_by)
                ids, is_anchored = kept, is_anchored or is_met or wish.topic in ("kinds", "colors")
            elif condition.firmness == Firmness.ESSENTIAL:
                return self._strictly(binding)
        return ids if is_anchored and not self._is_another_thing(ids) else self._strictly(binding)

    def _is_another_thing(self, ids: BitMap) -> bool:
        """Return whether the phrase's noun only happens to be here: "tennis balls", "gold bar"."""
        head = next((w for w, c in self._binding() if w.is_head and not self.reading.is_open), None)
        if not head:
            return False
        noun = head.options[0]
        before = (
            condition.met_by
            for wish, condition in self._binding()
            if wish.topic == "word" and wish.options[-1].end + 1 == noun.start
        )
        in_names = evidence.holding(self.index, noun.text, evidence.NAME)
        return not BitMap.intersection(ids, in_names, *before)

    def _strictly(self, binding: list[Condition]) -> BitMap:
        """Nothing is found, but the page can still count what other filters would give."""
        return BitMap.intersection(self._scope, *(condition.met_by for condition in binding))

    @cached_property
    def by_name(self) -> BitMap:
        return named(self.index, self.reading.rest)

    @property
    def _by_whole_name(self) -> BitMap:
        """Return what is named by a phrase with a word of its own, however that was read."""
        is_peculiar = any(
            w.topic in ("word", "mention") and not w.is_passing for w in self.conditions
        )
        return self.by_name & self._scope if is_peculiar and len(self.conditions) > 1 else BitMap()

    @property
    def parts(self) -> tuple[Part, ...]:
        """Return the parts of the phrase that are in force, in its order."""
        idle = (w for w, c in self.conditions.items() if w.is_passing and not c.met_by & self.ids)
        unused = {*self.relaxed, *(self.reading.part_of[wish] for wish in idle)}
        ordered = sorted(self.reading.parts, key=lambda placed: placed[0])
        return tuple(part for _, part in ordered if part not in unused)

    @property
    def relaxed(self) -> tuple[Part, ...]:
        unmet = (self.reading.part_of[wish] for wish in self._unmet)
        return (*unmet, *self.reading.left_out) if self.ids else ()

    @cached_property
    def exact(self) -> BitMap:
        """Return those of `ids` that are plainly of the kind, colour and material that remain."""
        met = (
            condition.holders if wish.topic in PLAINLY_SHOWN else condition.met_by
            for wish, condition in self._binding()
            if wish not in self._unmet
        )
        return BitMap.intersection(self.ids, self.ids, *met) | (self.ids & self._by_whole_name)

    @property
    def understood(self) -> Query:
        """Return the query with the phrase's colours too, by which a card picks its variant."""
        met = (w for w in self.conditions if w.topic == "colors" and w not in self._unmet)
        names = [name for wish in met for name in self._families(wish)]
        return replace(self.query, color=self.query.color or names)
