from hypothesis import strategies as st

PIECES = [
    *"\0\ud800\u200b\ufeff\u0301\r\n\t İßﬁ…，。？！“”「」\"'`*_~:😀ａＡ①",
    *["**", "```", "<think>", "👩‍👩‍👧", "你上次說", "住在臺北", "我答应过", "明天", "三岁", "不"],
    *["You told me ", "your sister ", "I promise ", "on Friday", "if ", "3:30", "[m7k2p9]"],
]
awkward_text = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)
