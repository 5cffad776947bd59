import pytest

from guard import GuardError, Store
from tests.memory.support import texts

MEANINGS = (("corgi", "puppy"), ("tea", "drink"), ("remember",))


class Embedder:
    def __init__(self, meanings=MEANINGS):
        self.meanings, self.seen = meanings, []

    def __call__(self, batch):
        self.seen += batch
        return [[float(any(w in text for w in words)) for words in self.meanings] for text in batch]


@pytest.fixture(autouse=True)
def memories(store):
    store.add("has a corgi", user="u1", weight=2)
    store.add("likes tea", user="u1")
    store.add("a corgi bit him", user="u2")


def test_meaning_finds_what_keywords_miss_above_the_floor(store, folder):
    assert texts(store.recall("the puppy", user="u1", limit=1).items) == ["likes tea"]
    with Store(folder, embedder=Embedder()) as semantic:
        recall = semantic.recall("the puppy", user="u1")
    assert texts(recall.items) == ["has a corgi", "likes tea"]
    assert [ranks.semantic for ranks in recall.trace.ranks] == [1, None]


def test_vectors_are_cached_by_model_and_follow_edits(folder):
    first, again, other = Embedder(), Embedder(), Embedder(MEANINGS[::-1])
    for embedder in (first, again, other):
        with Store(folder, embedder=embedder) as store:
            assert store.recall("puppy", user="u1").items[0].text == "has a corgi"
    assert ["has a corgi" in e.seen for e in (first, again, other)] == [True, False, True]
    assert "a corgi bit him" not in first.seen
    with Store(folder, embedder=first) as store:
        store.update(store.memories()[0].id, "has a parrot")
        assert store.recall("puppy", user="u1").matched == []
        assert (store.embed(), store.embed()) == (1, 0)


@pytest.mark.parametrize(
    "embedder", [lambda batch: 1 / 0, lambda batch: [], lambda batch: [[float("nan")]] * len(batch)]
)
def test_keywords_go_on_when_the_embedder_fails(folder, embedder):
    with Store(folder, embedder=embedder) as store:
        recall = store.recall("corgi", user="u1")
    assert recall.items[0].text == "has a corgi"
    assert recall.trace.error


def test_an_endpoint_in_the_settings_is_used(folder, upstream):
    upstream.embed = lambda text: Embedder()([text])[0]
    with Store(folder, {"embedder": {"base_url": upstream.url, "model": "tiny"}}) as store:
        assert store.recall("puppy", user="u1").trace.ranks[0].semantic == 1
    assert {request["model"] for request in upstream.requests} == {"tiny"}


def test_embedding_needs_an_embedder(store):
    with pytest.raises(GuardError, match="no embedder"):
        store.embed()
