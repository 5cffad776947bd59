"""Recall@10 of the store beside plain BM25, on labelled questions.

    python -m tests.bench.recall FILE... [--embedder MODEL]

Each line of a file is one person: ``source``, ``lang``, ``memories`` (``id``, ``text``) and
``queries`` (``query``, ``relevant``). ``--embedder`` names a sentence-transformers model.
"""

import argparse
import json
import math
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from guard import Store
from guard.text import cut, fold

TOP = 10


def plain_bm25(memories, k1=1.5, b=0.75):
    """Textbook BM25 over jieba words and English stems."""

    def stems(text):
        return [word.stem for word in cut(fold(text))]

    documents = {memory["id"]: Counter(stems(memory["text"])) for memory in memories}
    found = Counter(term for counts in documents.values() for term in counts)
    rarity = {t: math.log(1 + (len(documents) - n + 0.5) / (n + 0.5)) for t, n in found.items()}
    usual = mean(counts.total() for counts in documents.values())
    damping = {key: k1 * (1 - b + b * counts.total() / usual) for key, counts in documents.items()}

    def search(query):
        terms = set(stems(query))
        scores = {
            key: math.fsum(rarity[t] * n / (n + damping[key]) for t, n in doc.items() if t in terms)
            for key, doc in documents.items()
        }
        return sorted(scores, key=scores.get, reverse=True)[:TOP]

    return search


def fill(store, user, memories, weigh):
    """Add the memories as a bot would, merges and all. Returns their labels by the store's ID."""
    labels = defaultdict(list)
    for memory in memories:
        labels[store.add(memory["text"], user=user, weight=weigh()).id].append(memory["id"])
    return labels


def searcher(store, user, labels):
    def search(query):
        return [
            key for held in store.recall(query, user=user, limit=TOP).ids for key in labels[held]
        ]

    return search


def measure(person, embedder, rng):
    memories = person["memories"]
    with TemporaryDirectory() as folder, Store(folder) as store:
        equal = fill(store, "equal", memories, lambda: 6)
        mixed = fill(store, "mixed", memories, lambda: rng.randint(3, 8))
        with Store(folder, embedder=embedder) as semantic:
            arms = {
                "plain BM25": plain_bm25(memories),
                "equal weights": searcher(store, "equal", equal),
                "weights 3-8": searcher(store, "mixed", mixed),
            }
            if embedder:
                semantic.embed()
                arms["with embedder"] = searcher(semantic, "equal", equal)
            return {
                arm: [share_found(question, search) for question in person["queries"]]
                for arm, search in arms.items()
            }


def share_found(question, search):
    relevant = set(question["relevant"])
    return len(relevant.intersection(search(question["query"]))) / len(relevant)


def load_embedder(name):
    from sentence_transformers import SentenceTransformer

    model, known = SentenceTransformer(name), {}

    def embed(texts):
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, model.encode(new).tolist(), strict=True))
        return [known[text] for text in texts]

    return embed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--embedder")
    options = parser.parse_args()
    embedder = options.embedder and load_embedder(options.embedder)
    rng, shares = random.Random(0), defaultdict(lambda: defaultdict(list))
    for path in options.files:
        for person in map(json.loads, path.read_bytes().splitlines()):
            for arm, found in measure(person, embedder, rng).items():
                shares[f"{person['source']} ({person['lang']})"][arm] += found
    rows = {source: {arm: mean(v) for arm, v in arms.items()} for source, arms in shares.items()}
    arms = list(next(iter(rows.values())))
    rows["mean"] = {arm: mean(row[arm] for row in rows.values()) for arm in arms}
    print(f"{'recall@10':26}", *(f"{arm:>14}" for arm in arms))
    for source, row in rows.items():
        print(f"{source:26}", *(f"{row[arm]:14.3f}" for arm in arms))


if __name__ == "__main__":
    main()
