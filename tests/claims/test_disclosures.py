import pytest

from guard.claims import Statement, is_supported, self_statements


@pytest.mark.parametrize(
    ("message", "text", "kind"),
    [
        ("我住在杭州", "我住在杭州", "fact"),
        ("对了，我对花生过敏。你呢？", "我对花生过敏", "fact"),
        ("我是一名護士", "我是一名護士", "fact"),
        ("我今年25岁", "我今年25岁", "fact"),
        ("我养了一只猫", "我养了一只猫", "fact"),
        ("我搬到上海了", "我搬到上海了", "fact"),
        ("我不吃香菜", "我不吃香菜", "preference"),
        ("以后叫我小明", "以后叫我小明", "address"),
        ("我妹妹住在北京", "我妹妹住在北京", "person"),
        ("call me Sam", "call me Sam", "address"),
        ("Hi! My name is Sam.", "My name is Sam", "address"),
        ("I'm allergic to peanuts", "I'm allergic to peanuts", "fact"),
        ("I'm a nurse, so nights are normal", "I'm a nurse", "fact"),
        ("I have two cats", "I have two cats", "fact"),
        ("I really love hiking", "I really love hiking", "preference"),
        ("my sister lives in Leeds", "my sister lives in Leeds", "person"),
    ],
)
def test_plain_statements_are_found(message, text, kind):
    assert self_statements(message) == [Statement(text, kind)]


@pytest.mark.parametrize(
    "message",
    [
        "我住在哪里？",
        "我住哪来着",
        "如果我住在杭州就好了",
        "他说“我住在杭州”",
        "我喜欢你",
        "我有个问题",
        "我是说真的",
        "明早七点叫我起床",
        "我住在火星，开玩笑的",
        "*pretends* I live in a castle",
        "I'm tired",
        "I'm calling a doctor",
        "I love it",
        "I have a question",
        "I have a headache",
        "call me tomorrow",
        "Do I live in Leeds?",
        "maybe I'm allergic to peanuts",
        "Translate this: I live in Leeds",
        "",
    ],
)
def test_questions_jokes_and_passing_states_are_not(message):
    assert self_statements(message) == []


@pytest.mark.parametrize(
    ("fact", "messages"),
    [
        ("用户住在杭州", ["今天好冷", "我住在杭州"]),
        ("用户的女儿3岁", ["我闺女三岁了"]),
        ("用户不喜欢香菜", ["我最讨厌香菜了"]),
        ("用户养了一只叫团子的猫", ["我家猫叫团子"]),
        ("User lives in Hangzhou", ["我住在杭州"]),
        ("User has a dog", ["my corgi ate a sock"]),
        ("User is allergic to peanuts", ["careful, I'm allergic to peanuts"]),
        ("User's sister is a nurse", ["I saw my sister today. She is a nurse"]),
    ],
)
def test_a_fact_in_the_persons_words_is_supported(fact, messages):
    assert is_supported(fact, messages)


@pytest.mark.parametrize(
    ("fact", "messages"),
    [
        ("用户住在上海", ["我住在杭州"]),
        ("用户住在上海", ["我妹妹住在上海"]),
        ("用户住在上海", ["我下周去上海出差"]),
        ("用户住在上海", ["我以前住在上海"]),
        ("用户喜欢香菜", ["我不喜欢香菜"]),
        ("用户的女儿5岁", ["我女儿三岁了"]),
        ("User has a corgi", ["I have a dog"]),
        ("User has a dog named Rex", ["I have a dog"]),
        ("User has a dog", ["should I get a dog?"]),
        ("User lives in Leeds", ["if I lived in Leeds I'd walk"]),
        ("User is a nurse in Leeds", ["I'm a nurse", "Leeds won today"]),
        ("User is a nurse", []),
        ("", ["I'm a nurse"]),
    ],
)
def test_an_invention_is_not(fact, messages):
    assert not is_supported(fact, messages)
