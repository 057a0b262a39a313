import random

PHRASES = {
    1: ["broke at once", "awful quality", "waste of money", "leaks badly"],
    3: ["okay I suppose", "fairly average", "nothing special", "does the job"],
    5: ["love it", "superb quality", "works perfectly", "highly recommended"],
}


def starred(count, phrases=PHRASES):
    chance = random.Random(0)
    return [
        {"shop": "a", "sku": 1, "rating": n, "text": ", ".join(chance.sample(phrases[n], 2))}
        for n in chance.choices(list(phrases), k=count)
    ]


def starless(*texts):
    return [{"shop": "a", "sku": 2, "text": text} for text in texts]


def sentiments(operator):
    return [row["sentiment"] for row in operator.export("reviews") if not row["rating"]]
