import pytest

from guard import GuardError, Settings


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"retrys": 2}, "did you mean 'retries'"),
        ({"memory": {"share_privat": True}}, "memory: .* did you mean 'share_private'"),
        ({"chats": {"g": {"on_fial": "drop"}}}, "chats.g: .* did you mean 'on_fail'"),
        ({"mode": "loud"}, "mode: .*'shadow'"),
        ({"timezone": "Mars/Olympus"}, "timezone: unknown time zone"),
        ({"id_pattern": "("}, "id_pattern: not a regular expression"),
    ],
)
def test_a_wrong_setting_is_named(settings, complaint):
    with pytest.raises(GuardError, match=complaint):
        Settings(**settings)


def test_a_file_from_notepad_reads_like_a_clean_one(tmp_path):
    path = tmp_path / "guard.toml"
    path.write_bytes('names = ["茉莉"]\r\nretries = 2\r\n'.encode("utf-8-sig"))
    assert Settings.load(path) == Settings(names=["茉莉"], retries=2)


@pytest.mark.parametrize(("content", "complaint"), [(None, "No such file"), ("a = ", "guard.toml")])
def test_a_bad_file_is_named(tmp_path, content, complaint):
    path = tmp_path / "guard.toml"
    if content:
        path.write_text(content)
    with pytest.raises(GuardError, match=complaint):
        Settings.load(path)


def test_a_chat_overrides_only_what_it_names():
    chats = {"g": {"mode": "shadow", "rules": {"promise": "off"}}}
    settings = Settings(retries=3, rules={"boundary": "note"}, chats=chats)
    chat = settings.for_chat(user="u", group="g")
    assert (chat.mode, chat.retries) == ("shadow", 3)
    assert chat.rules == {"boundary": "note", "promise": "off"}
    assert settings.for_chat(user="u").mode == "enforce"
