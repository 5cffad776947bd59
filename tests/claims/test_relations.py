import pytest

from guard.claims import relate, topics

REPEATS = [
    ("她住在杭州", "她住在杭州。"),
    ("她住在杭州", "用户现在住杭州"),
    ("她住在杭州", "她住在杭州市"),
    ("用户喜欢猫", "我很喜欢猫咪"),
    ("女儿三岁", "女儿3岁了"),
    ("User lives in Leeds", "I live in Leeds"),
    ("User lives in Hangzhou", "用户住在杭州"),
    ("Her mum is a nurse", "User's mother is a nurse"),
    ("User likes hiking", "User loves to hike"),
]
REPLACEMENTS = [
    ("她住在杭州", "她搬到上海了"),
    ("她住在杭州", "搬到上海了"),
    ("她住在杭州", "她搬到宿迁了"),
    ("她住在杭州", "她搬到遂宁了"),
    ("她住在杭州", "她住在上海"),
    ("她住在杭州", "她不住杭州了"),
    ("她喜欢吃香菜", "她不喜欢吃香菜"),
    ("用户不喜欢猫", "用户喜欢猫"),
    ("用户喜欢咖啡", "用户讨厌咖啡"),
    ("用户在银行上班", "用户现在在医院上班"),
    ("用户在腾讯工作", "用户跳槽去了字节"),
    ("用户在银行做柜员", "用户已从银行离职"),
    ("用户是护士", "用户现在是老师"),
    ("用户是护士", "用户辞职了"),
    ("用户的生日是4月12日", "用户的生日是4月21日"),
    ("面试在周五", "面试改到周一了"),
    ("用户今年25岁", "用户今年26岁"),
    ("用户吃素", "用户不吃素了"),
    ("用户的男朋友叫陈屿", "用户和陈屿分手了"),
    ("她妹妹住在北京", "她妹妹搬到深圳了"),
    ("叫我小明", "叫我阿哲"),
    ("User lives in Leeds", "User moved to Bristol"),
    ("User lives in Ashby", "User moved from Ashby to Kendal in April"),
    ("User lives in Hangzhou", "用户搬到上海了"),
    ("User works at Brightwell Insurance", "User now works at Kestrel Labs"),
    ("User is a nurse", "User works as a teacher"),
    ("User is vegan", "User is no longer vegan"),
    ("User likes coffee", "User doesn't like coffee"),
    ("User drinks coffee", "User stopped drinking coffee"),
    ("User's interview is on Friday", "User's interview is on Monday"),
    ("User's birthday is 3 May", "User's birthday is 5 May"),
    ("User has two children", "User has three children"),
    ("User is single", "User is married"),
    ("User's favourite colour is blue", "User's favourite colour is green"),
    ("call me Sam", "please call me Jo"),
    ("My name is Sam", "My name is Alex"),
]
BOTH_TRUE = [
    ("她养了一只猫", "她养了一只狗"),
    ("她养了一只猫叫团子", "她养了一只猫叫煤球"),
    ("她喜欢猫", "她喜欢狗"),
    ("她喜欢猫", "她不喜欢狗"),
    ("她喜欢猫", "她没有养猫"),
    ("她住在杭州", "她妹妹住在上海"),
    ("她住在杭州", "她有个妹妹住在上海"),
    ("她住在杭州", "她老家在成都"),
    ("她住在杭州", "她在上海工作"),
    ("她住在杭州", "她想搬到上海"),
    ("她住在杭州", "她以前住在上海"),
    ("她住在杭州", "她去上海出差了"),
    ("她住在杭州", "她不住在上海"),
    ("她住在浙江", "她住在杭州"),
    ("她住在杭州，养了一只猫", "她搬到上海了"),
    ("她对花生过敏", "她对芒果过敏"),
    ("她姐姐是护士", "她妹妹是老师"),
    ("她的朋友住在北京", "她的朋友住在上海"),
    ("她周一跑了5公里", "她周三跑了8公里"),
    ("她每周一上瑜伽课", "她每周四上瑜伽课"),
    ("User has a cat named Tom", "User has a cat named Felix"),
    ("User likes tea", "User likes green tea"),
    ("User likes tea", "User doesn't like green tea"),
    ("User lives in Leeds", "User's sister lives in Bristol"),
    ("User lives in Leeds", "User used to live in Bristol"),
    ("User lives in Leeds", "User lived in Bristol"),
    ("User lives in Leeds", "User is thinking of moving to Bristol"),
    ("User lives in Leeds", "User lives with Anna"),
    ("User lives in Leeds", "User is from Bristol"),
    ("User is a nurse", "User is married to a teacher"),
    ("User is a nurse", "User also works as a tutor"),
    ("User is a nurse", "User quit smoking"),
    ("User visited Rome in May", "User visited Rome in June"),
    ("User's friend Ana lives in Rome", "User's friend Bea lives in Oslo"),
    ("User plays guitar", "User plays piano"),
    ("User likes coffee", "User's husband hates coffee"),
    ("Tom likes Anna", "Anna likes Tom"),
    ("我周一上瑜伽课", "我周三上瑜伽课"),
    ("我大女儿8岁", "我小女儿3岁"),
    ("我喜欢跑步", "我不喜欢在雨天跑步"),
    ("她住在杭州", "她住在郊区"),
    ("张三欠我钱", "我欠张三钱"),
    ("I like C", "I like C++"),
    ("I like 🐱", "I like 🐶"),
    ("note 1", "note 2"),
    ("🙂", "🙃"),
    ("", "她住在杭州"),
]


@pytest.mark.parametrize(("old", "new"), REPEATS)
def test_the_same_fact_in_other_words_is_a_repeat(old, new):
    assert relate(old, new) == "repeat"


@pytest.mark.parametrize(("old", "new"), REPLACEMENTS)
def test_a_change_replaces(old, new):
    assert relate(old, new) == "replaces"


@pytest.mark.parametrize(("old", "new"), BOTH_TRUE)
def test_what_can_both_be_true_is_distinct(old, new):
    assert relate(old, new) == "distinct"


@pytest.mark.parametrize(("old", "new"), REPEATS + REPLACEMENTS)
def test_related_memories_share_a_topic(old, new):
    assert topics(old) & topics(new)


def test_the_persons_own_name_is_no_detail():
    assert relate("圆圆妈住在杭州", "我住在杭州", name="圆圆妈") == "repeat"
    assert relate("Ines lives in Porto", "User moved to Lyon", name="Ines") == "replaces"
