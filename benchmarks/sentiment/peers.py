"""What a developer would reach for first."""

import time
from collections.abc import Sequence

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

NAMES = np.array(["negative", "neutral", "positive"])
# What `pipeline("sentiment-analysis")` loads when it is given no model.
STOCK_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def vader(texts: Sequence[str]) -> list[str]:
    """With its authors' thresholds."""
    analyzer = SentimentIntensityAnalyzer()
    scores = [analyzer.polarity_scores(text)["compound"] for text in texts]
    return list(NAMES[np.digitize(scores, [-0.05, 0.05])])


def stock_pipeline(texts: Sequence[str]) -> tuple[list[str], float]:
    """Its answers and their CPU seconds, without loading it. One thread costs it the fewest."""
    import torch
    from transformers import pipeline

    torch.set_num_threads(1)
    classify = pipeline("text-classification", model=STOCK_MODEL, device="cpu")
    started = time.process_time()
    answers = classify(list(texts), truncation=True)
    return [answer["label"].lower() for answer in answers], time.process_time() - started
