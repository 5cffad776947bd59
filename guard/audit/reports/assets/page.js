const PAGE_SIZE = 25;
const LISTED = 8;
const summary = JSON.parse(byId("summary").textContent);
const replies = JSON.parse(byId("replies").textContent);
const firstLevel = summary.blocked ? "block" : "";
const view = { search: "", rule: "", level: firstLevel, chat: null, page: 0 };

function fill(id, children) {
  byId(id).replaceChildren(...(children.length ? children : [muted(say("nothing"))]));
}

function showFigures() {
  const before = summary.baseline?.before;
  const figure = (label, value, tone = "", aside = "") =>
    element("div", `card ${tone}`, muted(say(label)), element("strong", "", value.toLocaleString(language)), muted(aside));
  const tone = summary.blocked ? "alarming" : "";
  fill("figures", [
    figure("rate", percent(summary.rate), tone, before ? say("before", percent(before.rate)) : ""),
    figure("blocked", summary.blocked),
    figure("replies", summary.replies),
    figure("chats", summary.conversations),
  ]);
  const [files, days] = [Object.keys(summary.files), Object.keys(summary.days)];
  const source = files.length > 2 ? say("files", files.length) : files.join(", ");
  const period = [...new Set([days[0], days.at(-1)])].join(" – ");
  byId("scope").textContent = [source, period].filter(Boolean).join("  ·  ");
}

function showRemarks() {
  const leftOut = Object.values(summary.left_out).reduce((a, b) => a + b);
  const errors = Object.keys(summary.plugin_errors).join("; ");
  const remarks = [
    summary.baseline && say("baseline", summary.baseline.new, summary.baseline.gone),
    summary.unchecked && say("unchecked", summary.unchecked),
    summary.other_language && say("foreign", summary.other_language),
    leftOut && say("leftOut", leftOut),
    errors && say("failedChecks", errors),
    summary.flagged > replies.length && say("capped", replies.length, summary.flagged),
  ].filter(Boolean).map((words) => element("p", "", words));
  if (summary.problems.length) {
    const heading = element("summary", "", say("problems", summary.broken + summary.failed.length));
    remarks.push(element("details", "", heading, ...summary.problems.map((line) => element("p", "muted", line))));
  }
  byId("remarks").replaceChildren(...remarks);
}

function showPanels() {
  const row = (tag, words, figure) => {
    const node = element(tag, "row", element("span", "", words), muted(figure));
    node.title = words;
    return node;
  };
  fill("by-check", checkChart(summary.checks, (rule) => jumpTo({ rule, level: "" })));
  fill("over-time", timeChart(summary.days));
  fill("worst", summary.worst.slice(0, LISTED).map((chat) => {
    const button = row("button", chat.title || chat.conversation, say("share", chat.blocked, chat.replies));
    button.onclick = () => jumpTo({ chat });
    return button;
  }));
  fill("phrases", summary.phrases.slice(0, LISTED).map((each) => row("div", each.phrase, say("times", each.replies))));
}

function showFilters() {
  const rules = new Map(replies.flatMap((reply) => reply.findings).map((finding) => [ruleId(finding), finding]));
  const ofCheck = (check) => [...rules.values()].filter((finding) => finding.check === check);
  fill("rule", [
    new Option(say("anyRule"), ""),
    ...Object.keys(summary.checks).flatMap((check) => [
      new Option(checkName(check), check),
      ...ofCheck(check).map((finding) => new Option(`\u2003${named("rules", finding.rule, finding.rule)}`, ruleId(finding))),
    ]),
  ]);
  fill("level", [new Option(say("anyLevel"), ""), new Option(say("block"), "block"), new Option(say("note"), "note")]);
  byId("search").placeholder = byId("search").ariaLabel = say("search");
  byId("rule").ariaLabel = say("anyRule");
  byId("level").ariaLabel = say("anyLevel");
}

// Only one page of replies is ever in the document, however many there are.
function showFindings() {
  const found = matching(replies, { ...view, search: view.search.trim().toLowerCase() });
  const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  const start = view.page * PAGE_SIZE;
  fill("list", found.slice(start, start + PAGE_SIZE).map((pair) => replyView(...pair)));
  for (const filter of ["search", "rule", "level"]) byId(filter).value = view[filter];
  byId("chat").hidden = !view.chat;
  byId("chat").textContent = view.chat ? `${view.chat.title || view.chat.conversation} ×` : "";
  byId("count").textContent = say("shown", found.length);
  byId("page").textContent = `${view.page + 1} / ${pages}`;
  byId("previous").disabled = view.page === 0;
  byId("next").disabled = view.page + 1 === pages;
}

function change(changes) {
  Object.assign(view, { page: 0 }, changes);
  showFindings();
}

function jumpTo(filters) {
  change({ search: "", rule: "", level: firstLevel, chat: null, ...filters });
  byId("findings").scrollIntoView();
}

function showAll() {
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  document.title = `${say("title")} · reply-guard`;
  byId("language").textContent = say("other");
  for (const node of document.querySelectorAll("[data-words]")) node.textContent = say(node.dataset.words);
  for (const show of [showFigures, showRemarks, showPanels, showFilters, showFindings]) show();
}

for (const filter of ["search", "rule", "level"]) {
  byId(filter).oninput = (event) => change({ [filter]: event.target.value });
}
for (const [id, step] of [["previous", -1], ["next", 1]]) {
  byId(id).onclick = () => jumpTo({ ...view, page: view.page + step });
}
byId("chat").onclick = () => change({ chat: null });
byId("language").onclick = () => {
  language = language === "zh" ? "en" : "zh";
  showAll();
};
showAll();
