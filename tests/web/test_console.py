import json
import re
import shutil
from pathlib import Path

import pytest

from guard import Verifier
from guard.web import demo
from guard.web.demo import fill_demo

expect = pytest.importorskip("playwright.sync_api").expect

PAGES = ["verdicts", "try", "library", "promises", "relations", "curves", "tokens", "data"]
HOSTILE = '<img src=x onerror="alert(1)">'


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    fill_demo(folder)
    return folder


@pytest.fixture
def console(sample, serve, page, tmp_path):
    shutil.copytree(sample, tmp_path / "data")

    def visit(name, **options):
        api = serve(**options)
        page.goto(f"{api.base_url}/console/#{name}")
        return api.bot

    return visit


def press(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name, exact=True).first.click()


def test_every_page_fits_a_phone_in_chinese_and_loads_nothing_foreign(console, page):
    urls, complaints = [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.set_viewport_size({"width": 375, "height": 700})
    console("verdicts")
    press(page, "中文")
    for name in PAGES:
        link = page.locator(f"nav a[href='#{name}']")
        expect(link).to_have_text(re.compile("[一-鿿]|^Token$"))
        link.click()
        expect(page.locator("h1")).to_have_text(link.inner_text())
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, name
    assert all(url.startswith("http://127.0.0.1:") for url in urls)
    assert complaints == []


def test_a_false_alarm_is_marked_and_exported(console, page):
    bot = console("verdicts")
    expect(page.locator("article mark").first).to_contain_text("Laura")
    expect(page.locator("article").first).to_contain_text("Her sister Anna is a nurse")
    with page.expect_download() as saved:
        press(page, "False alarm")
    case = json.loads(saved.value.path().read_text(encoding="utf-8"))
    assert (case["expect"], case["check"]) == ("pass", "provenance")
    assert len(bot.activity.verdicts.page(false_alarm=True)) == 1


def test_trying_a_reply_marks_the_right_words_after_an_emoji(console, page):
    console("try")
    page.get_by_label("The reply").fill("😀😀 Hello {{user}}!")
    expect(page.locator("mark")).to_have_text("{{user}}")
    page.get_by_label("The reply").fill("Wrap up warm.")
    expect(page.locator(".badge")).to_have_text("Passed")


def test_a_memory_is_added_found_edited_and_removed_as_text(console, page):
    bot = console("library")
    press(page, "Add a memory")
    page.get_by_label("Text").fill(HOSTILE)
    page.get_by_label("User ID").fill("eve")
    press(page, "Save")
    expect(page.locator(".detail .bubble")).to_have_text(HOSTILE)
    assert page.locator("main img").count() == 0
    page.get_by_placeholder("Search memories").fill("onerror")
    expect(page.locator("section.list > button")).to_have_count(1)
    press(page, "Edit")
    page.get_by_label("Text").fill("Keeps bees")
    press(page, "Save")
    expect(page.locator(".detail .bubble")).to_have_text("Keeps bees")
    press(page, "Remove")
    press(page, "Remove", within="dialog")
    expect(page.locator(".detail")).to_have_text("Choose a memory.")
    assert bot.store.count(user="eve") == 0


def test_forgetting_needs_the_id_typed(console, page):
    bot = console("library")
    page.locator("section.list > button", has_text="getting divorced").click()
    press(page, "Forget this person")
    press(page, "Forget")
    expect(page.get_by_role("alert")).to_have_text("That is not their ID.")
    page.get_by_label("Type their ID").fill("tom")
    press(page, "Forget")
    expect(page.locator("#toast")).to_have_text("3 memories erased.")
    assert bot.store.count(user="tom", state=None) == 0


def test_a_promise_is_closed(console, page):
    bot = console("promises")
    expect(page.get_by_text("overdue")).to_have_count(1)
    press(page, "Done")
    expect(page.locator("tbody tr")).to_have_count(2)
    assert len(bot.store.promises.list(status="done")) == 1


def test_relations_curves_and_tokens_show_the_folder(console, page):
    bot = console("relations")
    expect(page.locator(".graph svg")).to_contain_text("Fern Books")
    bot.store.relations.add("Eve", "knows", HOSTILE[:12], user="eve")
    page.get_by_placeholder("Start from a name").fill("Eve")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator(".graph svg")).to_contain_text(HOSTILE[:12])
    page.get_by_role("link", name="Curves").click()
    expect(page.locator(".chart path")).to_have_count(7)
    bot.ledger.record({"input_tokens": 5}, model="mystery")
    page.get_by_role("link", name="Tokens").click()
    expect(page.locator(".stats")).to_contain_text(f"Calls{bot.ledger.total().calls}")
    expect(page.get_by_text("No price is set for: mystery")).to_be_visible()


def test_export_import_archive_and_rebuild(console, page):
    bot = console("data")
    with page.expect_download() as saved:
        press(page, "Download the bundle")
    bot.forget(user="tom")
    page.locator("input[type=file]").set_input_files(saved.value.path())
    expect(page.locator("form .facts")).to_contain_text("added3")
    assert bot.store.count(user="tom") == 0
    press(page, "Apply")
    expect(page.locator("#toast")).to_have_text("3 memories added.")
    expect(page.locator("form .facts")).to_have_count(0)
    press(page, "Archive them")
    expect(page.get_by_text("Nothing has faded enough")).to_be_visible()
    press(page, "Rebuild")
    expect(page.get_by_text("Healthy")).to_be_visible()


def test_it_asks_for_the_token(console, page):
    console("library", token="a-token-of-some-length")
    page.get_by_label("Token").fill("a-token-of-some-length")
    press(page, "Open")
    expect(page.locator("h1")).to_have_text("Library")


def test_every_bundled_rule_is_explained_in_chinese():
    chinese = Path(demo.__file__).with_name("console").joinpath("chinese.js").read_text("utf-8")
    assert [rule.id for rule in Verifier().rules if f'"{rule.id}"' not in chinese] == []
