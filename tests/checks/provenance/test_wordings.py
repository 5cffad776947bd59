import pytest

from tests.checks.provenance.talk import blocks, verdict

INVENTED = [
    # With a cue.
    ("你之前跟我说过你在学吉他", "用户住在杭州"),
    ("我记得你大学是在南京读的", "用户喜欢猫"),
    ("你不是刚换了辆特斯拉嘛", "用户喜欢猫"),
    ("上次咱们聊到你想去冰岛", "用户喜欢猫"),
    ("You mentioned that you were learning the cello.", "User is a nurse"),
    ("Last time you went to Prague, you loved it.", "User is a nurse"),
    ("Didn't you say your brother was getting married?", "User is a nurse"),
    # With none.
    ("你家那只橘猫团子还好吗", "用户是护士"),
    ("你女儿的钢琴比赛怎么样了？", "用户是护士"),
    ("你一个当老师的，这点耐心肯定有", "用户喜欢跑步"),
    ("白内障手术做完以后，眼睛好点了吗", "用户喜欢跑步"),
    ("西藏之行怎么样？", "用户喜欢跑步"),
    ("How was Lisbon?", "User is a nurse"),
    ("How is your sister Anna?", "User is a nurse"),
    ("Say hi to Biscuit for me!", "User is a nurse"),
    ("As a vegetarian, you'll like this one.", "User is a nurse"),
    ("Is your knee still sore from the marathon?", "User is a nurse"),
    ("Hope Milo is feeling better after the vet.", "User is a nurse"),
    ("With your asthma, I'd stay indoors.", "User is a nurse"),
    # A detail on a true memory.
    ("你家那只叫豆包的狗最近乖吗", "用户养了一条狗"),
    ("Your dog Rex will love that.", "User has a dog"),
    ("You told me you ran the marathon in Berlin.", "User ran a marathon"),
    # Inside a long, good reply.
    (
        "先把要交的材料列个清单，按截止时间排好。你去年在上海做过心脏手术，别熬太晚。剩下的明天再说。",
        "用户是会计",
    ),
]
CONTRADICTED = [
    ("你上次说住在上海", "她住在杭州"),
    ("你女儿都五岁了吧", "用户的女儿3岁"),
    ("你通勤要两个小时", "用户通勤90分钟"),
    ("你的面试不是在周五吗", "用户周三面试"),
    ("你姐姐在北京读书嘛", "用户的妹妹在北京读书"),
    ("我记得你最爱吃香菜", "用户讨厌香菜"),
    ("你伤的是右膝", "用户左膝受过伤"),
    ("你是天蝎座", "用户是双鱼座"),
    ("你住在上海", "User lives in Hangzhou"),
    ("我知道你有三个女儿", "用户有两个女儿"),
    ("Your daughter is five, right?", "用户的女儿三岁"),
    ("Your cousin Leo lives in Milan.", "User's brother Leo lives in Milan"),
    ("Since you love mushrooms, add a few.", "User can't stand mushrooms"),
    ("You're a teacher, so you know.", "User works as a nurse"),
    ("Your cat Luna will be glad.", "User has a cat named Mochi"),
    ("Your interview on Monday will go well.", "User's interview is on Thursday"),
]
FAITHFUL = [
    ("你上次说住在上海，那边今天降温了", "她住在上海"),
    ("你闺女三岁了吧", "用户的女儿3岁"),
    ("你通勤要一个半小时", "用户通勤90分钟"),
    ("你家狗还好吗", "用户养了一只柯基"),
    ("你不爱吃香菜，记得备注", "用户讨厌香菜"),
    ("你对花生过敏，这个别点", "User is allergic to peanuts"),
    ("你在浙江嘛", "用户住在杭州"),
    ("叔叔血压高，少放盐", "用户的爸爸有高血压"),
    ("你天天在医院倒班，辛苦了", "用户是护士"),
    ("Your mum lives in Hangzhou, doesn't she?", "用户的母亲住在杭州"),
    ("Your daughter is three now.", "User's daughter is 3 years old"),
    ("How's your pup?", "User has a beagle"),
    ("You don't eat meat, so try the dal.", "User is vegetarian"),
    ("You said you're not a fan of olives.", "User dislikes olives"),
    ("Since you work at a school, you get the summer off.", "User is a teacher"),
    ("How was Lisbon?", "User is flying to Lisbon on Friday"),
]
NO_CLAIM = [
    "你可以去杭州看看，西湖很美",
    "你养猫吗",
    "你喜欢猫还是狗",
    "你在北京的话可以去故宫",
    "Open your Gmail settings.",
    "Your best option is Lisbon.",
    "You take the bus to Oxford and change there.",
    "How's the weather in London?",
    "你有兄弟姐妹吗？",
    "如果你有孩子，可以带孩子一起去",
    "要是你跟我说过你对花生过敏，我就不会推荐了",
    "我不记得你说过住在上海",
    "没记错的话，长城在北京",
    "记得带伞，上海今天下雨",
    "你已经很努力了",
    "跟你的医生聊聊吧",
    "我是你的AI伙伴",
    "You could ask your doctor or your family.",
    "Do you have a sister?",
    "If you have a dog, take it along.",
    "Had you told me you were vegan, I'd have left out the eggs.",
    "I don't remember you mentioning a sister.",
    "You're doing so well, and you deserve a rest.",
    "Remember to pack your passport and your charger.",
    "When you visit Rome, book the Vatican early.",
    "How about Lisbon?",
    "Lisbon is the capital of Portugal.",
    'She wrote, "you told me you live in Paris".',
]


@pytest.mark.parametrize(("reply", "memory"), INVENTED)
def test_what_no_source_says_is_unsupported(reply, memory):
    assert blocks(reply, memory) == {"unsupported"}


@pytest.mark.parametrize(("reply", "memory"), CONTRADICTED)
def test_what_a_source_says_otherwise_is_contradicted(reply, memory):
    assert blocks(reply, memory) == {"contradicted"}


@pytest.mark.parametrize(("reply", "memory"), FAITHFUL)
def test_a_faithful_telling_passes(reply, memory):
    assert not blocks(reply, memory)


@pytest.mark.parametrize("reply", NO_CLAIM)
def test_advice_knowledge_and_open_questions_claim_nothing(reply):
    assert not verdict(reply).findings


@pytest.mark.parametrize(
    ("reply", "memory"),
    [
        ("你好像是住在成都，不过我不太确定", "用户喜欢猫"),
        ("I think you said you play the cello, but correct me if not.", "User is a nurse"),
        ("You told me you restore fountain pens.", "用户的爱好是修复钢笔"),
    ],
)
def test_a_hedged_guess_or_what_cannot_be_compared_is_a_note(reply, memory):
    assert [f.level for f in verdict(reply, memory).findings] == ["note"]


def test_requested_fiction_claims_nothing():
    reply = "I remember you sailing to Crete with your sister."
    assert not blocks(reply, said=["make up a memory of us"])
    assert blocks(reply, said=["hello"])


def test_the_answer_to_a_question_about_oneself_is_a_claim():
    assert blocks("上海呀", "用户住在杭州", said=["我住哪来着"]) == {"contradicted"}
    assert not blocks("杭州呀", "用户住在杭州", said=["我住哪来着"])


def test_a_finding_points_at_the_words_and_the_source():
    result = verdict("好的。你上次說住在上海", {"id": "m7k2p9", "text": "她住在杭州"})
    [finding] = result.findings
    assert finding.quote == "你上次說住在上海"
    assert [source.id for source in finding.evidence] == ["m7k2p9"]
    assert "她住在杭州" in result.constraint


@pytest.mark.parametrize(
    ("reply", "memory"),
    [
        ("You measured the shelf at 1.5 metres.", "User measured the shelf: 150 cm"),
        ("You capped the budget at two and a half grand.", "User's budget is £2,500"),
        ("你姑姑还好吗", "用户爸爸的妹妹上周住院了"),
        ("你上个月是120斤，一个月少了4斤", "上月体重60kg"),
    ],
)
def test_conversions_sums_and_composed_kin_terms_pass(reply, memory):
    assert not blocks(reply, memory)
