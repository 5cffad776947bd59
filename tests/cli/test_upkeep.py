import json
from pathlib import Path

NOTE = "The beans by the fence need tying up. " + "We sat about and the day went by. " * 9


def test_notes_are_previewed_compressed_reported_and_rolled_back(guard):
    note = Path("notes/beans.md")
    note.parent.mkdir()
    note.write_text(NOTE)
    assert json.loads(guard("memory", "analyze", "--notes", "notes", "--json").out)["rows"]
    assert "Add --apply" in guard("memory", "compress", "summary", "--notes", "notes").out
    assert note.read_text() == NOTE
    guard("memory", "compress", "summary", "--notes", "notes", "--apply", "--report", "r.md")
    assert "1 of 1 changed" in Path("r.md").read_text()
    assert len(note.read_text()) < len(NOTE)
    guard("memory", "rollback", "--notes", "notes", "--apply")
    assert note.read_text() == NOTE


def test_the_week_and_its_letter(guard):
    whom = ["--dir", "data", "--user", "u1"]
    guard("memory", "add", "Ran a half marathon", "--kind", "event", *whom)
    assert json.loads(guard("memory", "week", *whom, "--json").out)["level"] == 2
    assert "- Ran a half marathon" in guard("memory", "letter", *whom).out
    assert "--notes" in guard("memory", "analyze").err
