import { get, patch } from "../api.js";
import { barChart, daysOf } from "../charts.js";
import { download, el, region } from "../dom.js";
import { explained, outcomeBadge } from "../findings.js";
import { figure, percent, t, term, when } from "../language.js";
import { badge, button, card, empty, heading, meter, select, stats, table } from "../widgets.js";

const PAGE = 25;
const VIEWS = {
  "With findings": { level: "any" },
  Blocked: { level: "block" },
  Noted: { level: "note" },
  "False alarms": { false_alarm: true },
  Everything: {},
};

export async function verdicts() {
  const rates = await get("verdicts/rates");
  const sum = (pick) => rates.reduce((total, day) => total + pick(day), 0);
  const [replies, blocked, noted] = ["replies", "blocked", "noted"].map((key) =>
    sum((day) => day[key]),
  );
  const checks = [...new Set(rates.flatMap((day) => Object.keys(day.by_check)))]
    .map((check) => ({ check, count: sum((day) => day.by_check[check] ?? 0) }))
    .sort((a, b) => b.count - a.count);
  const byCheck = table(checks, [
    ["Check", ({ check }) => term(check)],
    ["", ({ count }) => el("span.block", meter(count, checks[0].count))],
    ["Blocked", ({ count }) => figure(count), "figure"],
  ]);
  return [
    heading("Verdicts", "What was blocked or noted. The figures cover the last 30 days."),
    stats({
      "Drafts judged": figure(replies),
      Blocked: figure(blocked),
      "Block rate": percent(blocked, replies),
      Noted: figure(noted),
    }),
    replies > 0 && el("div.pair", card("Rate by day", rateChart(rates)), card("By check", byCheck)),
    await feed(checks.map(({ check }) => check)),
  ];
}

function rateChart(rates) {
  const byDay = new Map(rates.map((rate) => [rate.day, rate]));
  const days = daysOf([...byDay.keys()]);
  const share = (key) =>
    days.map((day) => (byDay.has(day) ? (100 * byDay.get(day)[key]) / byDay.get(day).replies : 0));
  const series = [
    { name: t("Blocked"), tone: "block", values: share("blocked") },
    { name: t("Noted"), tone: "note", values: share("noted") },
  ];
  return barChart(days, series, (value) => `${figure(value)}%`);
}

async function feed(checks) {
  const onchange = () => list.redraw();
  const view = select(
    { onchange, "aria-label": t("Show") },
    Object.keys(VIEWS).map((name) => [name, t(name)]),
  );
  const choices = [["", t("All checks")], ...checks.map((name) => [name, term(name)])];
  const check = select({ onchange, "aria-label": t("Check") }, choices);
  async function from(before) {
    const page = await get("verdicts", {
      ...VIEWS[view.value],
      check: check.value,
      before,
      limit: PAGE,
    });
    if (!page.length && !before) return [empty("Nothing here yet.")];
    const more = button("Show more", async () => more.replaceWith(...(await from(page.at(-1).id))));
    return [...page.map(entry), ...(page.length === PAGE ? [more] : [])];
  }
  const list = region("div.stack", from);
  return [el("div.row", view, check), await list.redraw()];
}

function entry(stored) {
  const { id, verdict, false_alarm: falseAlarm } = stored;
  const exportCase = async () =>
    download(`verdict-${id}.jsonl`, `${JSON.stringify(await get(`verdicts/${id}/case`))}\n`);
  async function mark(isFalse) {
    node.replaceWith(entry(await patch(`verdicts/${id}`, { false_alarm: isFalse })));
    if (isFalse) await exportCase();
  }
  const asked = stored.context?.history?.findLast(
    ({ role, user }) => role === "user" && (!user || user === stored.user),
  );
  const fate = stored.shadow
    ? t("shadow mode")
    : stored.action
      ? term(stored.action)
      : t("written again");
  const node = el(
    "article.card",
    el(
      "div.row",
      outcomeBadge(verdict),
      !verdict.ok && badge(fate),
      el("span.faint.grow", `${stored.chat} · ${when(stored.at)}`),
      falseAlarm && button("Export case", exportCase),
      verdict.findings.length > 0 &&
        button("False alarm", () => mark(!falseAlarm), {
          "aria-pressed": String(falseAlarm),
          title: t("Marks it, and saves it as a labelled case"),
        }),
    ),
    asked?.content && el("p.faint.clamp", `${asked.name ?? t("User")}: ${asked.content}`),
    explained(stored.reply, verdict),
  );
  return node;
}
