import { get } from "../api.js";
import { lineChart } from "../charts.js";
import { el } from "../dom.js";
import { figure, term } from "../language.js";
import { card, heading, meter, table } from "../widgets.js";
import { KINDS, kindBadge, kindTone } from "./memory.js";

const DAYS = Array.from({ length: 121 }, (_, day) => day);
const DAYS_A_STEP = 7;

export async function curves() {
  const { kinds } = await get("statistics");
  const rows = KINDS.map((kind) => ({ kind, ...kinds[kind] }));
  const series = rows.map(({ kind, mean_weight: mean, grace, step, floor }) => {
    const base = kind === "address" ? floor : mean || 6;
    const after = (days) =>
      Math.max(
        Math.min(base, floor),
        base - step * Math.floor(Math.max(0, days - grace) / DAYS_A_STEP),
      );
    return { name: term(kind), tone: kindTone(kind), values: DAYS.map(after) };
  });
  const number = (title, key) => [title, (row) => figure(row[key]), "figure"];
  const columns = [
    ["Kind", ({ kind }) => kindBadge(kind)],
    number("Memories", "count"),
    number("Base weight", "mean_weight"),
    number("Effective", "mean_effective_weight"),
    [
      "",
      (row) =>
        el(`span.${kindTone(row.kind)}`, meter(row.mean_effective_weight, row.mean_weight || 1)),
    ],
    number("Idle days", "mean_idle_days"),
    number("Grace", "grace"),
    number("Step", "step"),
    number("Floor", "floor"),
    number("Archivable", "archivable"),
  ];
  return [
    heading(
      "Curves",
      "Memories fade by active days: after the grace, one step for each seven idle days, down to the floor.",
    ),
    card("Each kind's mean weight, over idle days", lineChart(DAYS, series, 10)),
    card("Base against effective weight", table(rows, columns)),
  ];
}
