"""The chunked, on-disk index must hold what indexing one product at a time would."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search import indexing, merging
from search.index import ProductText, SearchSettings
from search.words import terms, words

SETTINGS = SearchSettings()
FRAGMENTS = [
    *("1", "23", "456", "x", "two", "w", "in", "the", "drill", "Drills", "é", "耳", "½", "٣", "s"),
    *" ,.-/_'\"(\n\xa0”’™",
    *"   ",
]
text = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)
catalogs = st.lists(st.tuples(text, text, text, text, text), max_size=12).map(
    lambda rows: [ProductText(id_, *row) for id_, row in enumerate(rows, 1)]
)


def plainly_indexed(texts):
    weights = {}
    for each in texts:
        title = words(each.title)
        scale = 1 / (1 + SETTINGS.length_discount * (len(title) / SETTINGS.usual_title_words - 1))
        for weight, field in (
            (1, title + words(each.other_names)),
            (SETTINGS.category_weight, words(each.category)),
            (SETTINGS.attribute_weight, words(each.attributes)),
            (SETTINGS.description_weight, words(each.description)),
        ):
            for key in {(term, each.id) for term in terms(field)}:
                share = SETTINGS.repeat_share if key in weights else 1
                weights[key] = weights.get(key, 0) + weight * scale * share
    return pytest.approx(weights)


def weights_in(postings):
    return {
        (term, id_): weight
        for term in postings.terms
        for id_, weight in zip(*postings.of(term), strict=True)
    }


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
        assert weights_in(postings) == plainly_indexed(texts)
        assert postings.spellings == sorted(filter(str.isalpha, spellings))


@given(catalogs, st.lists(st.booleans(), min_size=13, max_size=13))
def test_an_index_can_be_rewritten_without_some_products(tmp_path_factory, texts, kept):
    parts = merging.slices(indexing.postings_in_memory(texts, SETTINGS), np.array(kept))
    postings = merging.merged_on_disk(parts, len(texts), tmp_path_factory.getbasetemp())
    assert weights_in(postings) == plainly_indexed(each for each in texts if kept[each.id])
