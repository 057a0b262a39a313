"""The chunked, on-disk index must hold what indexing one product at a time would."""

from collections import defaultdict
from itertools import filterfalse

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search import indexing, merging
from search.index import Index, ProductText, SearchSettings
from search.words import as_fragments, is_number, terms, words

SETTINGS = SearchSettings()
FRAGMENTS = [
    *("1", "23", "456", "x", "two", "w", "in", "the", "drill", "Drills", "é", "耳", "½", "٣", "s"),
    *("1/2", "ال", "ي", "ि", "\0", " for "),
    *" ,.-/_'\"(\n\xa0”’™",
    *"   ",
]
text = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)
catalogs = st.lists(st.tuples(text, text, text, text, text), max_size=12).map(
    lambda rows: [ProductText(id_, *row) for id_, row in enumerate(rows, 1)]
)


def one_at_a_time(texts):
    rows = {}
    for each in texts:
        rows |= rows_in(indexing.postings_in_memory([each], SETTINGS))
    return rows


def rows_in(postings):
    rows = defaultdict(list)
    for term in postings.terms:
        for id_, mark in zip(*postings.of(term), strict=True):
            rows[term, id_].append(mark)
    return dict(rows)


@pytest.fixture(scope="module", autouse=True)
def tiny_chunks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexing, "CHUNK_PRODUCTS", 3)
        patch.setattr(indexing, "_MOST_PIECES", 25)
        patch.setattr(merging, "_PRODUCTS_PER_BUCKET", 2)
        patch.setattr(merging, "_SLICE_TERMS", 5)
        patch.setattr(merging, "_SLICE_POSTINGS", 4)
        yield


@given(catalogs)
def test_chunks_merge_to_the_same_index_in_memory_and_on_disk(tmp_path_factory, texts):
    chunks = indexing.postings_in_chunks(texts, SETTINGS)
    on_disk = merging.merged_on_disk(chunks, len(texts), tmp_path_factory.getbasetemp())
    named = [(each.title, each.other_names, each.category, each.attributes) for each in texts]
    spellings = {word for fields in named for field in fields for word in words(field)}
    for postings in (on_disk, indexing.postings_in_memory(texts, SETTINGS)):
        assert rows_in(postings) == one_at_a_time(texts)
        assert postings.spellings == sorted(filterfalse(is_number, spellings))


@given(catalogs, st.lists(st.booleans(), min_size=13, max_size=13))
def test_an_index_can_be_rewritten_without_some_products(tmp_path_factory, texts, kept):
    parts = merging.slices(indexing.postings_in_memory(texts, SETTINGS), np.array(kept))
    postings = merging.merged_on_disk(parts, len(texts), tmp_path_factory.getbasetemp())
    assert rows_in(postings) == one_at_a_time(each for each in texts if kept[each.id])


@given(text, st.sampled_from(["en", "fr", "ar"]))
def test_the_index_and_a_query_read_a_text_alike(description, language):
    settings = SearchSettings(language=language)
    postings = indexing.postings_in_memory([ProductText(0, "", description=description)], settings)
    own = terms(words(description, language), language)
    assert set(postings.terms) <= {*own, *as_fragments(own)}
    assert set(own) <= {*postings.terms, *as_fragments(postings.terms)}


def test_a_word_counts_by_where_it_stands():
    title = "Red oak kitchen stool that folds flat, seats one adult"
    product = ProductText(0, title, "Acme", "Home > Seats", "Finish waxed", "Sturdy red")
    index = Index(SETTINGS, [indexing.postings_in_memory([product], SETTINGS)], np.zeros(1, int))
    expected = {"oak": 1, "acme": 1, "home": 0.8, "waxed": 0.6, "sturdy": 0.3}
    expected |= {"red": 1 + 0.3 / 4, "seat": 1.5 + 0.8 / 4}
    found = {word: index.matches(word).values[0] for word in expected}
    assert found == pytest.approx(expected, abs=0.01)
