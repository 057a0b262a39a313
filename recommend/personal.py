"""The candidates for a shopper with a history: where it leads, also among the latest uploads."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from core.arrays import Ints, Mask, is_among
from recommend.popular import softened
from recommend.ranker.taste import Taste
from recommend.reasons import Reason, Why
from recommend.rules.lottery import seed_for_today
from recommend.rules.showing import Draw, Showing, Suggestions
from recommend.rules.unlinked import LEAST_LIKENESS, is_unlinked, unlinked_in
from recommend.steps import LOW_STARS, Act, History
from recommend.strangers import plain_reasons, popular_across_shops
from search.neighbours import Scores

# Uploads are found from this many of the shopper's latest products. Each older one counts less.
_SOURCES = 5
_FADING = 0.75
# An upload's relevance is this times its likeness, and stays under the model's best lead's 1.
# On validation data, it gives uploads about the share of places that they have of the catalog.
_UPLOAD_RELEVANCE = 1.2
_MOST_RELEVANCE = 0.9
_OF_A_SOURCE = 24
# What is merely popular fills the list up, from this share of the weakest lead's relevance down.
_FILLER = 0.9


class Personal:
    def __init__(self, showing: Showing, history: History, taste: Taste) -> None:
        self._showing, self._history, self._taste = showing, history, taste
        self._unlinked = unlinked_in(showing.catalog)
        self._by_text = self._text_leads() if self._unlinked else {}

    def __bool__(self) -> bool:
        return len(self._taste.leads.ids) > 0 or bool(self._by_text)

    def everywhere(self) -> Suggestions:
        """Its leads, then what is popular. Only what the history leads to is in the draw."""
        catalog, (ids, relevance) = self._showing.catalog, self._leads
        popular = popular_across_shops(
            self._showing.recommender, catalog.base, catalog.shelf.settled
        )
        is_new = ~is_among(popular.ids, np.concatenate([ids, self._history.seen]))
        fillers = popular.values[is_new] * (_FILLER * relevance.min(initial=1))
        fillers *= self._taste.despite_dislikes(popular.ids[is_new])
        candidates = Scores(np.append(ids, popular.ids[is_new]), np.append(relevance, fillers))
        fits = np.append(relevance * self._is_led_to, np.zeros(len(fillers)))
        return Suggestions(candidates, self._reasons, Draw(fits, self._seed), fillers=len(fillers))

    def among(self, ascending_ids: Ints) -> Suggestions:
        ids, relevance = self._leads
        if len(ascending_ids):
            places = ascending_ids.searchsorted(ids.astype(ascending_ids.dtype))
            keep = (ascending_ids.take(places, mode="clip") == ids) & self._is_led_to
        else:
            keep = np.zeros(len(ids), bool)
        found = Scores(ids[keep], relevance[keep])
        return Suggestions(found, self._reasons, Draw(found.values, self._seed))

    @cached_property
    def _leads(self) -> Scores:
        ids, relevance = self._taste.leads.ids, softened(self._taste.leads.values)
        if not self._by_text:
            return Scores(ids, relevance)
        # What came before a view of an upload is older news, though the model cannot know it.
        is_known = [not is_unlinked(self._showing.catalog, id_) for id_, _ in self._sources]
        relevance *= _FADING ** [*is_known, True].index(True)
        others = np.fromiter(self._by_text, np.intp)
        by_text = np.array([value for value, _ in self._by_text.values()])
        keep = ~is_among(ids, others)
        best = np.maximum(by_text, Scores(ids, relevance).at(others))
        return Scores(np.append(ids[keep], others), np.append(relevance[keep], best))

    @cached_property
    def _is_led_to(self) -> Mask:
        leads = self._taste.leads.ids
        only_selling = leads[~self._taste.is_led_to] if len(leads) else leads
        uploads = np.fromiter(self._by_text, np.intp)
        return ~is_among(self._leads.ids, only_selling) | is_among(self._leads.ids, uploads)

    def _text_leads(self) -> dict[int, tuple[float, Reason]]:
        leads: dict[int, tuple[float, Reason]] = {}
        seen = set(self._history.seen.tolist())
        for age, (source, act) in enumerate(self._sources):
            ids, values = self._led_to_by(source).times(_FADING**age)
            reason = Reason(Why.SEARCHED) if act == Act.SEARCH else Reason(Why.SIMILAR, source)
            for id_, value in zip(ids.tolist(), values.tolist(), strict=True):
                if id_ not in seen and (id_ not in leads or value > leads[id_][0]):
                    leads[id_] = value, reason
        return leads

    def _led_to_by(self, source: int) -> Scores:
        if not is_unlinked(self._showing.catalog, source):
            ids, likeness = self._unlinked.like(source)
            relevance = np.minimum(_UPLOAD_RELEVANCE * likeness, _MOST_RELEVANCE)
            return Scores(ids[:_OF_A_SOURCE], relevance[:_OF_A_SOURCE])
        ids, likeness = self._unlinked.neighbours(source)
        fits = likeness >= LEAST_LIKENESS * likeness.max(initial=0)
        return Scores(ids[fits], softened(likeness[fits]))

    @cached_property
    def _sources(self) -> list[tuple[int, int]]:
        return list(islice(self._liked(), _SOURCES))

    def _liked(self) -> Iterator[tuple[int, int]]:
        """Products with their latest act, newest first, less those the shopper turned against."""
        steps = self._history.steering
        acts = steps["act"]
        against = (acts == Act.DISMISS) | (acts == Act.RETURN) | (steps["stars"] <= LOW_STARS)
        passed = set(steps["item"][against].tolist())
        for id_, act in zip(steps["item"][::-1].tolist(), acts[::-1].tolist(), strict=True):
            if id_ not in passed:
                passed.add(id_)
                yield id_, act

    def _reasons(self, ids: Ints) -> list[Reason]:
        is_lead = self._taste.leads.at(ids) > 0
        of_leads = iter(self._taste.reasons(ids[is_lead]) if is_lead.any() else ())
        plain = iter(
            () if is_lead.all() else plain_reasons(self._showing.recommender, ids[~is_lead])
        )
        reasons = [next(of_leads if it_is else plain) for it_is in is_lead.tolist()]
        return [
            self._by_text[id_][1] if id_ in self._by_text else reason
            for id_, reason in zip(ids.tolist(), reasons, strict=True)
        ]

    @property
    def _seed(self) -> int:
        return seed_for_today(int(self._history.steps["shopper"][0]))
