import pytest

from guard import GuardError
from guard.memory.picture import graph_page
from tests.memory.support import texts


def triples(edges):
    return [(edge.subject, edge.type, edge.object) for edge in edges]


@pytest.fixture
def graph(store):
    for link in [
        ("Ann", "Works at", "Acme"),
        ("Acme", "employs", "Bo"),
        ("Acme", "located_in", "Leeds"),
        ("Leeds", "located_in", "England"),
    ]:
        store.relations.add(*link, user="u1", group="g")
    return store.relations


def test_a_relation_reads_as_a_sentence_in_its_own_language(store):
    for link in [
        ("林晚", "friend_of", "Tomas"),
        ("Ann", "friend_of", "Bo"),
        ("林晚", "暗恋", "阿澈"),
    ]:
        store.relations.add(*link)
    assert texts(store.memories()) == ["林晚是Tomas的朋友", "Ann is a friend of Bo", "林晚暗恋阿澈"]


def test_the_same_link_or_its_inverse_merges_and_its_opposite_supersedes(graph):
    graph.add("ACME", "employs", "ann", evidence="her badge", user="u1", group="g")
    assert [edge.evidence for edge in graph.list("Ann")] == ["her badge"]
    graph.add("Cy", "likes", "jazz", user="u1")
    graph.add("Cy", "dislikes", "jazz", user="u1")
    assert triples(graph.list("jazz")) == [("Cy", "dislikes", "jazz")]


def test_listing_by_type_turns_inverses_round(graph):
    assert [edge.subject for edge in graph.list(type="works_at")] == ["Ann", "Bo"]
    assert all(graph.standard[name] is not None for name in ("employs", "before", "knows"))


@pytest.mark.parametrize(("depth", "depths"), [(1, [1]), (2, [1, 2, 2]), (99, [1, 2, 2, 3])])
def test_a_walk_goes_exactly_as_deep_as_asked(graph, depth, depths):
    assert [edge.depth for edge in graph.walk("ann", depth=depth)] == depths


def test_a_walk_does_not_cross_what_the_chat_may_not_see(graph):
    graph.add("Cy", "partner_of", "Ann", user="u2")
    assert graph.walk("Cy", user="u1", group="g") == []
    assert triples(graph.walk("Cy", user="u2")) == [("Cy", "partner_of", "Ann")]


def test_inference_has_a_confidence_and_grounds_and_is_never_stored(graph, store):
    graph.add("Cy", "manages", "Bakery", user="u1", confidence=0.5)
    graph.add("Cy", "manages", "Ann", user="u1")
    inferred = graph.infer(min_confidence=0)
    assert dict(zip(triples(inferred), (e.confidence for e in inferred), strict=True)) == {
        ("Acme", "located_in", "England"): 0.9,
        ("Ann", "colleague_of", "Bo"): 0.75,
        ("Cy", "works_at", "Bakery"): 0.45,
    }
    [colleagues] = graph.infer("Bo")
    assert texts(map(store.get, colleagues.because)) == ["Ann works at Acme", "Acme employs Bo"]
    assert store.lookup(user="u1").search("colleague") == []


def test_relations_are_erased_with_their_person(graph, store):
    store.forget(user="u1")
    assert graph.list() == []


def test_a_blank_entity_is_refused(graph):
    with pytest.raises(GuardError, match="object"):
        graph.add("Ann", "knows", " ")


def test_lessons_are_stored_and_recalled(store):
    parts = {"context": "staging", "outcome": "negative", "insight": "Deploy when others are in"}
    lesson = store.lessons.add("Changed the config on Friday", user="u1", **parts)
    store.lessons.add("先听她说完", outcome="positive", insight="别急着给建议", user="u1")
    store.add("deploys with Docker", user="u1")
    assert dict(lesson.lesson) == {"action": "Changed the config on Friday", **parts}
    assert store.lessons.recall("how to deploy", user="u1") == [lesson]
    assert store.lessons.recall("how to deploy", user="u2") == []
    assert texts(store.lessons.list())[1] == "先听她说完，结果不错。经验：别急着给建议"


def test_the_picture_stands_alone_and_shows_text_as_text(graph, page):
    markup = "</svg><img src=x>"
    graph.add(markup, "<b>", "Ann", evidence=markup)
    graph.add("Ann", "likes", "Ann")
    graph.add("Acme", "depends_on", "Ann")
    requests = []
    page.on("request", requests.append)
    page.set_content(graph_page(graph.list() + graph.infer()))
    boxes = [node.bounding_box() for node in page.locator(".node").all()]
    assert len({(round(box["x"]), round(box["y"])) for box in boxes}) == 6
    assert page.locator(".link.inferred").count() == 2
    assert page.locator("td", has_text=markup).count() == 2
    assert (page.locator("img, b, script").count(), requests) == (0, [])


def test_an_empty_picture_says_so():
    assert "还没有任何关系" in graph_page([], "zh")
