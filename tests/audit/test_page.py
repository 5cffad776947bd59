from contextlib import closing
from dataclasses import replace
from pathlib import Path

from guard.audit.checking import Checking
from guard.audit.intake import Reading
from guard.audit.reports.page import write_page
from guard.audit.reports.summary import summarise
from guard.audit.results import Results
from guard.audit.run import audit as run_audit
from guard.audit.source import Input
from tests.audit.logs import TRANSCRIPTS, echo, talk, write


def visit(page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    address = Path("out.html").resolve().as_uri()
    page.goto(address)
    assert requests == [address]


def test_charts_filters_and_both_languages_on_a_phone(audit, page):
    report = audit(TRANSCRIPTS / "demo.jsonl", "--html", "out.html")
    page.set_viewport_size({"width": 360, "height": 740})
    visit(page)
    assert page.locator("article").count() == report["blocked"]
    assert page.locator(".column").count() == len(report["days"])
    assert "A dense loaf" in page.inner_text("#phrases")
    page.click("#by-check >> text=Provenance")
    assert "上海" in page.inner_text("article mark")
    assert "杭州" in page.inner_text("article blockquote")
    page.click("#worst >> text=Theo")
    assert "repetition/echo" in page.inner_text("article")
    page.click("#chat")
    page.fill("#search", "LISBON")
    page.click("#language")
    assert (page.inner_text("h1"), page.inner_text("#count")) == ("回复审计报告", "1 条回复")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_markup_stays_text_and_spans_count_code_points(audit, page):
    markup = "</script><!--<script><img src=x onerror=alert(1)>"
    record = {"title": markup, "messages": talk(markup, "😀😀 <|im_end|>")}
    audit(write("log", record), "--html", "out.html")
    visit(page)
    assert page.inner_text(".said.user p") == markup
    assert page.locator("img").count() == 0
    assert page.inner_text("mark") == "<|im_end|>"


def test_ten_thousand_findings_are_paged_and_searched(guard, page):
    with closing(Results(Path())) as results:
        run_audit([Input(Path(write("log", echo())), "log")], results, Reading(), Checking())
        [reply] = results.flagged
        for number in range(1, 10_000):
            results.flagged.append(replace(reply, user=f"person-{number}."))
        with Path("out.html").open("w", encoding="utf-8") as stream:
            write_page(stream, results, summarise(results))
    visit(page)
    page.click("#next")
    assert (page.locator("article").count(), page.inner_text("#page")) == (25, "2 / 400")
    page.fill("#search", "person-9999.")
    assert page.locator("article").count() == 1
