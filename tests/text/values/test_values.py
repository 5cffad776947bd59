from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guard.text import analyse, fold, values

WEDNESDAY = datetime(2025, 3, 5, 10, 0, tzinfo=UTC)


def only(words):
    (value,) = values.find(fold(words))
    return value


def pairs(table):
    return [pair.strip().split(" = ") for line in table.split("\n") for pair in line.split(";")
            if pair.strip()]  # fmt: skip


@pytest.mark.parametrize(
    ("a", "b"),
    pairs("""
    三岁 = 3岁; 三岁 = three; 3岁 = three years old; 两岁半 = two and a half years old
    a 3-year-old = 三歲; 二十八 = twenty-eight; 一百零八 = 108; 两千五 = 2,500; 一万二 = 12k
    3万5 = thirty-five thousand; 两只 = two; 十几个 = 15; 两三百 = 250; 三十多岁 = 34岁
    一个半小时 = 90分钟; an hour and a half = 90 minutes; 半小时 = half an hour; 半年 = six months
    零下五度 = -5°C; 3 May = 五月三号; 一刻钟 = a quarter of an hour
    两周 = 14 days; 一年半 = 18个月; a couple of weeks = 两个星期; about 30 minutes = 28分钟
    五公里 = 5000米; 5 km = 3.1 miles; 120斤 = 60kg; 一米七五 = 175cm; 三点五公里 = 3.5km
    五百块 = ¥500; $20 = twenty bucks; 百分之三十 = 30%; 两次 = twice; 初二 = eighth grade
    三楼 = 3rd floor; 第三 = third; a dozen = 12; 下午三点半 = 3:30pm; 晚上八点 = 20:00
    half past six = 六点半; 七点一刻 = at seven fifteen; 八点 = 8 p.m.; 中午12点 = noon
    晚上十二点 = midnight; 晚上 = 9pm; 早上 = morning; quarter to nine = 8:45
    周五 = Friday; 礼拜天 = 星期日; 周末 = Saturday; 下周三 = Wednesday; 明天 = tomorrow
    3月5号 = March 5th; 三月五日 = the fifth of March; 2025-03-05 = 周三; 15号 = on the 15th
    二〇一九年 = in 2019; 去年 = last year; 三天后 = in three days; 平安夜 = 12月24日; 月底 = 30号
    """),
)
def test_the_same_value_in_two_spellings(a, b):
    assert values.compare(only(a), only(b)) == values.compare(only(b), only(a)) == "same"


@pytest.mark.parametrize(
    ("a", "b"),
    pairs("""
    三岁 = five; -5 = 5
    一个半小时 = 两小时; 三十多岁 = 45岁; 5 km = 5 miles; $20 = $200; 两年 = 三年
    早上八点 = 8pm; 七点 = 七点半; 早上 = evening; 下午 = 9am; 周五 = 周六; 周末 = Monday
    下周三 = 下周五; 3月5号 = March 15; 三月 = in May; 2019年 = 2021年; 2025-03-05 = Friday
    """),
)
def test_different_values(a, b):
    assert values.compare(only(a), only(b)) == values.compare(only(b), only(a)) == "different"


@pytest.mark.parametrize(
    ("a", "b"),
    pairs(
        "明天 = 周五; 明天 = 后天; 下周 = 这周; 3月5号 = 周三; $5 = 5元; 三公里 = 三斤; 傍晚 = 下午"
    ),
)
def test_what_cannot_be_told(a, b):
    assert values.compare(only(a), only(b)) == "unclear"


@pytest.mark.parametrize(
    ("then", "days_later", "now", "outcome"),
    [
        ("明天", 1, "today", "same"),
        ("明天", 1, "明天", "different"),
        ("后天", 0, "Friday", "same"),
        ("tomorrow", 0, "周五", "different"),
        ("下周一", 4, "明天", "same"),
        ("next week", 7, "这周", "same"),
        ("下个月", 0, "in April", "same"),
        ("last year", 0, "2023年", "different"),
        ("two days ago", 0, "3月3日", "same"),
        ("下周", 0, "周五", "unclear"),
    ],
)
def test_relative_days_count_from_when_they_were_said(then, days_later, now, outcome):
    later = WEDNESDAY + timedelta(days_later)
    assert values.compare(only(then), only(now), WEDNESDAY, later) == outcome


def test_times_in_two_zones_share_one_calendar():
    evening = WEDNESDAY.replace(hour=20)
    shanghai = evening.astimezone(timezone(timedelta(hours=8)))
    assert values.compare(only("明天"), only("明天"), shanghai, evening) == "same"


@pytest.mark.parametrize(
    "words",
    """一起去|快一点|等一下|十分感谢|万一呢|千万别|一个朋友|三明治|四川|有一天|乱七八糟|咱俩|周围|晚安
    |no one knows|one day|wait a second|you may go|good night|at first|a cat|mate60""".split("|"),
)
def test_idioms_are_no_values(words):
    assert values.find(fold(words.strip())) == []


def test_spans_point_into_the_text_as_given():
    text = analyse("**明天**下午３點見, see you tonight `7pm`")
    found = text.read(values.read)
    quoted = [text.original(value.start, value.end) for value in found]
    assert quoted == ["明天", "下午３點", "to", "night"]


def test_agreement_takes_the_best_rival():
    theirs = values.find("周五晚上八点, 两个人")
    assert values.agreement(only("8pm"), theirs) == "same"
    assert values.agreement(only("周六"), theirs) == "different"
    assert values.agreement(only("三小时"), theirs) is None


@pytest.mark.parametrize(
    ("words", "moment"),
    [
        ("明天下午三点", "03-06 15:00"),
        ("at 8 tonight", "03-05 20:00"),
        ("明早七点", "03-06 07:00"),
        ("at 9", "03-05 21:00"),
        ("周五", "03-07 23:59"),
        ("this weekend", "03-09 23:59"),
        ("next week", "03-16 23:59"),
        ("next Monday morning", "03-10 11:59"),
        ("in 20 minutes", "03-05 10:20"),
        ("in three days", "03-08 23:59"),
        ("4月1号", "04-01 23:59"),
    ],
)
def test_resolve(words, moment):
    assert f"{values.resolve(values.find(fold(words)), WEDNESDAY):%m-%d %H:%M}" == moment


@pytest.mark.parametrize("words", ["昨天", "有空的时候", "999999999999小时"])
def test_no_coming_moment(words):
    assert values.resolve(values.find(words), WEDNESDAY) is None


PIECES = """一 两 十 万 几 半 零 点 年 月 号 周 下 个 天 后 前 米 多 第 到 0 7 31 2024 9999
    . , : - $ a half one twenty hundred may at pm years ago in the th next friday ٣""".split()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, " ", " ", " "]), max_size=12).map("".join))
def test_any_text_gives_ordered_values_that_equal_themselves(words):
    found = values.find(words)
    edges = [edge for value in found for edge in (value.start, value.end)]
    assert edges == sorted(edges)
    assert all(values.compare(value, value, WEDNESDAY, WEDNESDAY) == "same" for value in found)
    values.resolve(found, WEDNESDAY)
