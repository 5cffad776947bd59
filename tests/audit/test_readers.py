import gzip
import json
from pathlib import Path

import pytest

from tests.audit.logs import ADVICE, BOTS, SAMPLES, blocks, echo, talk, write

# Each sample's format, its replies, and the time and user of the repeat with which it ends.
EXPECTED = {
    "chatgpt_conversations.json": ("chatgpt", 3, "12:06:04", None),
    "discord.json": ("discord", 3, "12:04:40", "900000000000000001"),
    "onebot_array.jsonl": ("onebot", 3, "12:04:40", "20001"),
    "onebot_cq.jsonl": ("onebot", 3, "12:04:00", "20001"),
    "openai.jsonl": ("openai", 3, "", "dana"),
    "qq.txt": ("qq", 3, "10:02:50", "20001"),
    "sharegpt.json": ("sharegpt", 3, "", None),
    "sillytavern.jsonl": ("sillytavern", 4, "20:07:00", "Theo"),
    "telegram_result.json": ("telegram", 3, "12:04:40", "1001"),
    "wechat_memotrace.csv": ("wechat", 3, "12:04:40", "wxid_sample_cheng"),
    "wechat_memotrace_zh.csv": ("wechat", 3, "20:04:00", "小禾"),
    "whatsapp_android.txt": ("whatsapp", 3, "19:07:00", "Lena"),
    "whatsapp_ios.txt": ("whatsapp", 3, "19:07:15", "Sam"),
}
SAVED = {
    "clean": lambda text: text.encode(),
    "utf-16, crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "gb18030, gzip, blank lines": lambda text: gzip.compress(f"\n{text}\n\n".encode("gb18030")),
}


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8-sig")


def saved(text, name="saved"):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("name", EXPECTED)
def test_each_format_is_known_by_its_content(audit, name, how):
    Path("saved").write_bytes(SAVED[how](sample(name)))
    report = audit("saved", *BOTS)
    [(rule, time, user)] = blocks(report, "rule", "time", "user")
    read = report["files"]["saved"], report["replies"], (time or "")[11:19], user
    assert (read, rule, report["broken"]) == (EXPECTED[name], "echo", 0)


@pytest.mark.parametrize("name", ["qq.txt", "discord.json", "whatsapp_ios.txt"])
def test_without_a_name_for_the_bot_the_error_lists_the_speakers(guard, name):
    ran = guard("audit", SAMPLES / name)
    assert ran.code == 2
    assert "--bot NAME" in ran.err
    assert "茉莉 (3)" in ran.err or "Molly (3)" in ran.err


def test_the_only_bot_in_a_discord_channel_needs_no_name(audit):
    export = json.loads(sample("discord.json"))
    export["messages"] = [m for m in export["messages"] if m["author"]["name"] != "timer"]
    assert audit(write("saved", export))["replies"] == 3


def test_a_discord_row_of_unknown_type_is_reported_but_a_notice_is_not(audit):
    export = json.loads(sample("discord.json"))
    export["messages"] += [{**export["messages"][-1], "type": kind} for kind in ("8", "Hologram")]
    report = audit(write("saved", export), *BOTS)
    assert report["replies"] == 3
    assert [each["reason"] for each in report["broken_records"]] == [
        "type: 'Hologram' is no known type of message"
    ]


def test_a_spreadsheet_with_a_title_semicolons_and_capitals(audit):
    rows = [
        f"2026年3月14日 下午8:0{n};{message['role'].title()};{message['content']}"
        for n, message in enumerate(echo())
    ]
    report = audit(saved("\n".join(["March chats;;", ";;", "TIME;Role;Message", *rows])))
    assert blocks(report, "line", "time") == [(7, "2026-03-14T20:03:00+00:00")]


def test_a_row_with_a_stray_separator_is_reported(audit):
    report = audit(saved("role,text\nuser,Hi, there\nassistant,Hello!\n"))
    assert [(each["line"], each["reason"]) for each in report["broken_records"]] == [
        (2, "3 cells under 2 columns")
    ]


def test_a_plain_log_keeps_the_lines_of_a_message_together(audit):
    reply = f"Molly: {ADVICE}\nIngredients:\nhttps://example.com/dough\n"
    report = audit(saved(f"Lena: Any tips?\n{reply}Lena：Flouring now.\n{reply}"), *BOTS)
    assert blocks(report, "line", "reply") == [(6, reply[7:-1])]


def test_bubbles_are_one_reply_but_a_resent_one_is_a_repeat(audit):
    lines = ["Lena: My dough keeps tearing.", "Molly: Oh!", f"Molly: {ADVICE}"]
    assert audit(saved("\n".join(lines)), *BOTS)["replies"] == 1
    lines[1] = lines[2]
    assert blocks(audit(saved("\n".join(lines)), *BOTS), "rule") == [("echo",)]


def test_interleaved_chats_are_told_apart(audit):
    events = [json.loads(line) for line in sample("onebot_array.jsonl").splitlines()]
    mixed = [event | {"group_id": group} for event in events for group in (1, 2)]
    report = audit(write("saved", *mixed))
    assert blocks(report, "conversation", "line") == [("group:1", 15), ("group:2", 16)]


def test_an_account_export_holds_many_chats(audit):
    chat = json.loads(sample("telegram_result.json"))
    account = {"about": "", "chats": {"list": [chat]}, "left_chats": {"list": [chat | {"id": 2}]}}
    assert blocks(audit(write("saved", account), *BOTS), "conversation") == [("5001",), ("2",)]


def test_a_log_of_requests_checks_each_reply_once(audit):
    first = {"messages": echo()[:1], "response": {"choices": [{"message": echo()[1]}]}}
    report = audit(write("saved", first, talk("Hello?", "Hello! What's new?"), echo()))
    assert (report["conversations"], report["replies"]) == (2, 3)
    assert blocks(report, "line", "conversation") == [(3, "#1")]


@pytest.mark.parametrize(
    ("text", "conversations"),
    [
        (json.dumps([{"messages": echo()}] * 2, indent=2), 2),
        (json.dumps(echo()), 1),
        ("\n".join([json.dumps(echo())] * 2), 2),
        ("\n".join(json.dumps(m | {"session_id": s}) for m in echo() for s in "ab"), 2),
    ],
    ids=["array", "bare messages", "an array a line", "a message a line"],
)
def test_the_layouts_of_chat_completions_logs(audit, text, conversations):
    report = audit(saved(text))
    assert report["conversations"] == report["blocked"] == conversations


def test_a_date_that_could_go_either_way_is_not_guessed(guard, audit):
    name = saved(sample("whatsapp_android.txt").replace("3/14/26", "3/4/26"))
    assert "--dates day-first" in guard("audit", name, *BOTS).err
    assert list(audit(name, *BOTS, "--dates", "day-first")["days"]) == ["2026-04-03"]
    saved(Path(name).read_text(encoding="utf-8") + "3/14/26, 7:08 PM - Lena: Bye")
    assert list(audit(name, *BOTS)["days"]) == ["2026-03-04"]


def test_a_tree_that_loops_is_a_broken_record(audit):
    [tree] = json.loads(sample("chatgpt_conversations.json"))
    looped = tree | {"mapping": {"n9": {"parent": "n9"}}}
    report = audit(saved(json.dumps([looped, tree])))
    assert (report["broken"], report["replies"]) == (1, 3)


def test_a_log_copied_from_a_terminal_or_a_page(audit):
    lines = [f"\x1b[32m{line}\x1b[0m" for line in sample("whatsapp_android.txt").splitlines()]
    report = audit(saved("\n".join(lines).replace(" ", "\xa0")), *BOTS)
    assert blocks(report, "reply") == [(ADVICE,)]
