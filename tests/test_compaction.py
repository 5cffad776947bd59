import pytest

from guard import GuardError, evaluate_compaction
from guard.compaction import estimate_tokens


@pytest.mark.parametrize(
    ("context", "tier"),
    [
        ({"used": 190_000, "compactable": 5_000}, "urgent"),
        ({"used": 189_999, "compactable": 5_000}, "pressure"),
        ({"used": 150_000, "compactable": 5_000}, "pressure"),
        ({"used": 149_999, "compactable": 49_999}, None),
        ({"used": 60_000, "compactable": 50_000}, "growth"),
        ({"used": 60_000, "compactable": 59_999, "baseline": 10_000}, None),
        ({"used": 199_000, "compactable": 4_999}, None),
        ({"used": 199_000, "compactable": 99_000, "reminded": True}, None),
    ],
)
def test_tiers(context, tier):
    reminder = evaluate_compaction(window=200_000, **context)
    assert (reminder and reminder.tier) == tier


def test_the_reminder_is_one_line_in_either_language():
    reminder = evaluate_compaction(used=8_000, window=10_000, compactable=6_000, language="zh")
    assert reminder.text == "上下文已用 80%，请尽快压缩较早的消息（约 6,000 token）。"


def test_a_window_of_nothing_is_refused():
    with pytest.raises(GuardError, match="window: "):
        evaluate_compaction(used=1, window=0, compactable=1)


def test_the_rough_count():
    assert estimate_tokens("你好世界" + "word" * 2) == 5
