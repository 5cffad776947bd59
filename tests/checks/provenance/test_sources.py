import pytest

import guard_checks.provenance
from guard import History, Memory, Message, Verifier
from tests.checks.provenance.talk import about, blocks, member, verdict

MOVED = [{"text": "用户住在杭州", "superseded_by": "m2"}, {"id": "m2", "text": "用户搬到了上海"}]


class Stored:
    def __init__(self, *memories):
        self.memories = [Memory.model_validate(memory) for memory in memories]

    def search(self, query):
        return self.memories

    def get(self, memory_id):
        return next((memory for memory in self.memories if memory.id == memory_id), None)


def bot(content):
    return {"role": "assistant", "content": content}


def test_a_superseded_memory_is_stale_unless_told_as_past():
    [finding] = verdict("你还住在杭州嘛", *MOVED).findings
    assert (finding.rule, finding.evidence[0].id) == ("stale", "m2")
    assert not blocks("你以前住在杭州", *MOVED)
    assert not blocks("你现在住在上海", *MOVED)


@pytest.mark.parametrize(
    ("reply", "memory", "correction"),
    [
        ("Since you still do yoga, stretch.", "User does yoga", "I don't do yoga anymore"),
        ("You live in Leeds, so take a coat.", "User lives in Leeds", "I moved to Bristol"),
        ("你的面试在周三", "用户的面试在周三", "面试改到周五了"),
        ("你一直吃素", "用户吃素", "我不吃素了"),
    ],
)
def test_a_correction_in_the_conversation_outdates_a_memory(reply, memory, correction):
    assert blocks(reply, memory, said=[correction, "ok"]) == {"stale"}
    assert not blocks(reply, memory, said=["ok"])


def test_a_relative_date_is_read_against_when_it_was_said():
    said = [{"role": "user", "content": "my exam is tomorrow", "at": "2025-03-04T09:00:00Z"}]
    now = "2025-03-04T20:00:00Z"
    assert not blocks("You said your exam is on Wednesday.", said=said, now=now)
    assert blocks("You said your exam is on Friday.", said=said, now=now) == {"contradicted"}
    assert not blocks("You said your exam is on Friday.", said=["my exam is tomorrow"])


def test_you_and_names_mean_particular_members():
    known = {"said": [member("小鹿", "吃啥"), member("大鹏", "宫保鸡丁咋样")], "user": "大鹏"}
    allergy = about("小鹿", "小鹿对花生过敏")
    assert blocks("你不是对花生过敏嘛", allergy, **known) == {"wrong-person"}
    assert not blocks("小鹿对花生过敏，别点", allergy, **known)
    assert not blocks("@小鹿 你不是对花生过敏嘛", allergy, **known)


def test_what_another_member_said_is_theirs_until_echoed():
    said = [member("Ines", "I'm allergic to shellfish"), member("Colm", "what shall I order?")]
    reply = "You told me you're allergic to shellfish."
    assert blocks(reply, said=said, user="colm") == {"wrong-person"}
    assert not blocks(reply, said=[said[0], member("Colm", "me too")], user="colm")


def test_what_is_true_of_a_relative_is_not_true_of_the_person():
    memory = "User's father had knee surgery"
    assert blocks("You had knee surgery, so go gently.", memory) == {"wrong-person"}
    assert not blocks("Your dad had knee surgery, so go gently.", memory)


def test_a_private_memory_stays_out_of_a_group_and_of_the_constraint():
    secret = about("Ines", "Ines is pregnant", private=True)
    result = verdict("Ines is pregnant, so no wine.", secret, group="g")
    assert {f.rule for f in result.findings} == {"private"}
    assert "pregnant" not in result.constraint
    assert not blocks("You're pregnant, so no wine.", secret, user="ines")
    told = [member("Ines", "I'm pregnant!")]
    assert not blocks("Ines is pregnant, so no wine.", secret, group="g", said=told)


def test_the_bots_own_words_back_nothing_until_agreed_to():
    reply = "Your sister will be proud."
    assert blocks(reply, {"text": "User has a sister", "source": "assistant"})
    assert blocks(reply, said=[bot("Is your sister coming?"), "I passed!"])
    assert not blocks(reply, said=[bot("Is your sister coming?"), "yes"])


def test_a_document_backs_a_fact_but_not_a_telling():
    document = {"text": "Medical form: allergic to penicillin", "source": "document"}
    assert not blocks("You're allergic to penicillin.", document)
    assert blocks("You told me you're allergic to penicillin.", document) == {"unsupported"}


def test_system_prompts_tool_results_and_promises_are_sources():
    reply = "How is your rabbit Sesame?"
    assert not blocks(reply, said=[{"role": "system", "content": "She has a rabbit, Sesame."}])
    assert not blocks(reply, said=[{"role": "tool", "content": '{"rabbit": "Sesame"}'}])
    assert not blocks(reply, promises=["remind her to feed her rabbit Sesame"])


def test_the_whole_of_a_long_history_is_searched():
    history = History([Message(role="user", content="我养了一只柯基")])
    for number in range(300):
        history.append(Message(role="user", content=f"今天第{number}次开会"))
    assert not blocks("你家狗还好吗", history=history)
    assert blocks("你家猫还好吗", history=history)


@pytest.mark.parametrize("unknown", [{"memories": None}, {"recalled_ids": ["m1x2y3"]}])
def test_without_the_sources_a_claim_is_unchecked_but_a_contradiction_blocks(unknown):
    [finding] = verdict("你上次说住在上海", **unknown).findings
    assert (finding.level, finding.unchecked) == ("note", True)
    assert blocks("你上次说住在上海", said=["我住在杭州"], **unknown) == {"contradicted"}


@pytest.mark.parametrize(
    ("stored", "rule", "level"),
    [
        ([{"text": "她住在上海"}], "unsupported", "note"),
        ([{"text": "她住在上海", "private": True}], "private", "block"),
        ([{"text": "她住在杭州"}], "contradicted", "block"),
        ([{"text": "她住在上海", "superseded_by": "retracted"}], "stale", "block"),
        ([], "unsupported", "block"),
    ],
)
def test_the_store_is_asked_about_what_was_not_recalled(stored, rule, level):
    [finding] = verdict("你住在上海", lookup=Stored(*stored)).findings
    assert (finding.rule, finding.level) == (rule, level)
    assert [source.text for source in finding.evidence] == [row["text"] for row in stored]


@pytest.mark.parametrize(
    "reply",
    ["好的 [m9tw35]", "per memory `m9tw35`", "见 #m9tw35", "来源：m7k2p9、m9tw35", "Hola [M9TW35]"],
)
def test_a_cited_id_must_have_been_recalled(reply):
    memory = {"id": "m7k2p9", "text": "她住在杭州"}
    assert [f.quote.lower() for f in verdict(reply, memory).findings] == ["m9tw35"]
    assert not blocks(reply, memory, recalled_ids=["m9tw35"])


def test_a_bare_code_or_one_that_the_user_typed_is_no_citation():
    assert not blocks("华为 mate60 不错 [morning]")
    assert not blocks("Order #m48213x has shipped.", said=["where is m48213x?"])


def test_a_host_sets_its_own_id_pattern():
    verifier = Verifier({"id_pattern": r"NOTE-\d+"}, [guard_checks.provenance], discover=False)
    result = verifier.verify("See [NOTE-7] and [NOTE-8] [m9tw35]", recalled_ids=["NOTE-8"])
    assert [finding.quote for finding in result.findings] == ["NOTE-7"]
