import { get } from "../api.js";
import { barChart, daysOf } from "../charts.js";
import { el } from "../dom.js";
import { figure, language, percent, t, term } from "../language.js";
import { card, empty, heading, stats, table } from "../widgets.js";

const compact = (value) => value.toLocaleString(language, { notation: "compact" });
const used = (total) => (total ? total.input + total.output : 0);
const cost = (total) =>
  total.cost == null ? t("unpriced") : figure(total.cost, 4) + (total.unpriced.length ? " +" : "");
const FIGURES = [
  ["Calls", (total) => figure(total.calls), "figure"],
  ["Input", (total) => figure(total.input), "figure"],
  ["Cached", (total) => figure(total.cached), "figure"],
  ["Output", (total) => figure(total.output), "figure"],
  ["Cost", cost, "figure"],
];

export async function tokens() {
  const since = new Date(Date.now() - 29 * 86_400_000).toISOString().slice(0, 10);
  const axes = [[], ["purpose"], ["day"], ["purpose", "day"]];
  const [[all], purposes, days, both] = await Promise.all(
    axes.map((by) => get("tokens/totals", { by, since })),
  );
  const title = heading("Tokens", "The last 30 days. Discarded drafts are booked under verify.");
  if (!all) return [title, empty("Nothing here yet.")];
  const shown = daysOf(days.map(({ day }) => day));
  const series = purposes.map(({ purpose }, n) => ({
    name: term(purpose),
    tone: `tone${n}`,
    values: shown.map((day) =>
      used(both.find((total) => total.day === day && total.purpose === purpose)),
    ),
  }));
  return [
    title,
    stats({
      Tokens: figure(used(all)),
      Calls: figure(all.calls),
      Cached: percent(all.cached, all.input),
      Cost: cost(all),
    }),
    all.unpriced.length > 0 && el("p.faint", t("No price is set for: {}", all.unpriced.join(", "))),
    card("By purpose and day", barChart(shown, series, compact)),
    card("By purpose", table(purposes, [["Purpose", ({ purpose }) => term(purpose)], ...FIGURES])),
    card("By day", table(days.toReversed(), [["Day", ({ day }) => day], ...FIGURES])),
  ];
}
