"""Real transformers: tiny ones that are built here, and one from the hub."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.models.sentiment import TransformerState
from reviews.sentiment.label_sets import classes_of
from tests.needs import need
from tests.reviews.sentiment.examples import sentiments, starless

STARS = ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"]
WORDS = ["awful", "okay", "superb"]


def build_model(folder, labels, taught):
    """It learns to answer each word of WORDS with the label in its place in `taught`."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    torch.manual_seed(0)
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    tokenizer = BertTokenizer({word: at for at, word in enumerate(vocabulary)})
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=16,
        max_position_embeddings=128,
        initializer_range=0.3,
        id2label=dict(enumerate(labels)),
    )
    model = BertForSequenceClassification(config).eval()
    inputs = tokenizer(WORDS, return_tensors="pt")
    wanted = torch.tensor([labels.index(label) for label in taught])
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(100):
        optimizer.zero_grad()
        model(**inputs, labels=wanted).loss.backward()
        optimizer.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def load(folder):
    from reviews.sentiment.transformer import Transformer

    return Transformer(str(folder), may_download=False)


@pytest.fixture(scope="module")
def star_model(tmp_path_factory):
    return build_model(tmp_path_factory.mktemp("model"), STARS, STARS[::2])


@pytest.fixture
def model_copy(star_model, tmp_path):
    return shutil.copytree(star_model, tmp_path / "model")


def test_the_train_command_gives_a_folders_answers(
    committing_operator, store, star_model, settings, monkeypatch, dashboard
):
    settings.SENTIMENT_MODEL = str(star_model.resolve())
    monkeypatch.setenv("MARKETPLACE_SENTIMENT_MODEL", str(star_model))
    for library in ("MKL", "ONEDNN"):  # these then print past Python's sys.stdout
        monkeypatch.setenv(f"{library}_VERBOSE", "1")
    store.load("reviews", starless(*WORDS, "very long, 很长 😀 " * 3000))
    store.run("train", "sentiment")
    *short, long = sentiments(store)
    assert short == ["negative", "neutral", "positive"]
    assert long
    assert "</bdi>): 4." in dashboard()


@pytest.mark.parametrize(
    ("labels", "taught", "classes"),
    [
        (["Positive", "Negative", "Neutral"], ["Negative", "Neutral", "Positive"], [0, 1, 2]),
        (["POS", "NEG"], ["NEG", "POS", "POS"], [0, 2, 2]),
    ],
)
def test_labels_count_by_their_names(tmp_path, labels, taught, classes):
    evidence = load(build_model(tmp_path, labels, taught)).evidence(WORDS)
    assert evidence.argmax(1).tolist() == classes


@pytest.mark.parametrize("labels", [["LABEL_0", "LABEL_1"], ["joy", "negative"], ["positive"]])
def test_labels_that_say_nothing_are_refused(labels):
    with pytest.raises(ValueError, match=labels[0]):
        classes_of(labels)


@given(st.permutations(range(5)), st.sampled_from(["{}", "{} stars", " {}_STAR"]))
def test_stars_are_known_in_any_order(order, form):
    labels = [form.format(at + 1) for at in order]
    assert classes_of(labels) == [(0, 0, 1, 2, 2)[at] for at in order]


def test_pickled_weights_are_never_opened(model_copy):
    import torch
    from safetensors.torch import load_file

    torch.save(load_file(model_copy / "model.safetensors"), model_copy / "pytorch_model.bin")
    (model_copy / "model.safetensors").unlink()
    with pytest.raises(OSError, match="safetensors"):
        load(model_copy)


def test_a_model_without_its_tokenizer_is_refused(model_copy):
    for file in model_copy.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(FileNotFoundError, match="tokenizer"):
        load(model_copy)


def test_the_dashboard_says_why_a_model_cannot_be_used(store, model_copy, settings, dashboard):
    store.load("reviews", starless("awful"))
    settings.SENTIMENT_MODEL = str(model_copy / "missing")
    store.train("sentiment")
    assert "There is no such folder." in dashboard()

    config = model_copy / "config.json"
    config.write_text(config.read_text().replace("1 star", "anger"))
    settings.SENTIMENT_MODEL = str(model_copy)
    store.train("sentiment")
    assert "Its labels (anger, 2 stars" in dashboard()
    assert sentiments(store) == [""]


def test_a_model_from_the_hub_by_its_name(store, settings):
    settings.SENTIMENT_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    store.load("reviews", starless("It fell apart within a day.", "A wonderful mug, I love it."))
    store.train("sentiment")
    problem = TransformerState.objects.get().problem
    need(not problem, f"{settings.SENTIMENT_MODEL}: {problem}")
    assert sentiments(store) == ["negative", "positive"]
