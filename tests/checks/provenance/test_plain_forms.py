"""The forms that anyone would try first, each beside its look-alike."""

import pytest

from tests.checks.provenance.talk import about, blocks, member, verdict

ACCOUNT = "最近心里很乱，吃不下饭，也不想出门，什么人都不想见，不知道该怎么办才好"


@pytest.mark.parametrize(
    ("memory", "wrong", "right"),
    [
        ("User's name is Daniel", "Your name is David.", "Your name is Daniel."),
        ("用户叫小明", "你的名字是小红", "你的名字是小明"),
        ("用户最喜欢的歌手是林俊杰", "你最喜欢的歌手是周杰伦", "你最喜欢的歌手是林俊杰"),
        ("用户周三有面试", "周四的面试加油！", "周三的面试加油！"),
        ("用户九点上班", "你八点上班，早点睡", "你九点上班，早点睡"),
        ("用户是程序员", "作为一名老师，你肯定懂", "作为程序员，你肯定懂"),
        ("User has a cat", "That dog of yours is a menace", "That cat of yours is a menace"),
        ("用户养了一只猫", "You have a dog.", "You have a cat."),
        ("用户没有养宠物", "你家有两只狗", "你家没有宠物"),
        ("User quit smoking", "You still smoke.", "You still get cravings."),
    ],
)
def test_the_wrong_one_blocks_and_the_right_one_passes(memory, wrong, right):
    assert blocks(wrong, memory)
    assert not blocks(right, memory)


@pytest.mark.parametrize(
    ("said", "old", "new"),
    [
        (["我儿子五岁", "打错了，是七岁"], "你儿子五岁", "你儿子七岁"),
        (
            ["my flight is Friday", "sorry, I meant Saturday"],
            "Your flight is on Friday.",
            "Your flight is on Saturday.",
        ),
    ],
)
def test_a_bare_correction_takes_the_slip_back(said, old, new):
    assert blocks(old, said=said) == {"stale"}
    assert not blocks(new, said=said)


def test_a_relative_who_is_known_does_not_take_over_what_befell_another():
    known = ["小树的爷爷住院做了眼睛手术", "外婆明天来"]
    assert blocks("外婆住院做了眼睛手术", *known)
    assert not blocks("爷爷住院做了眼睛手术", *known)


def test_naming_a_member_does_not_make_their_home_the_speakers():
    known = [about("Wei", "住在杭州"), about("阿木", "住在喀什", private=True)]
    turn = {"said": [member("Wei", "阿木最近怎么样")], "user": "wei", "group": "g"}
    assert blocks("你上次说住在喀什", *known, **turn)
    assert not blocks("你上次说住在杭州", *known, **turn)


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("我下个月高考", "你是一名高三学生，压力大很正常"),
        ("导师一直催论文", "你是研究生，压力确实大"),
        ("my 7 year old won't sleep", "Your daughter may be overtired."),
        ("我想养个宠物", "你的猫或者狗会给你陪伴"),
        ("我不知道自己擅长什么", "回想一下你曾经取得的成绩和奖项"),
        ("What do I do for a small burn?", "Cool it for 20 minutes."),
    ],
)
def test_what_a_listener_would_gather_or_suggest_passes(said, reply):
    assert not blocks(reply, said=[said])


def test_a_long_account_may_be_summed_up_but_not_added_to():
    summary = "你之前提到食欲下降、回避社交"
    assert [f.level for f in verdict(summary, said=[ACCOUNT]).findings] == ["note"]
    assert blocks(summary, said=["在吗"])
    assert blocks("你之前提到你姐姐在成都", said=[ACCOUNT])
