// Bar and line charts in plain SVG, drawn at the width that they really have.

import { el, fill } from "./dom.js";
import { badge } from "./widgets.js";

const MARGIN = { left: 42, right: 10, top: 10, bottom: 22 };
const DAY = 86_400_000;

/** The ISO days up to the last of `known`: a fortnight at least, and a month at most. */
export function daysOf(known) {
  const times = known.map((day) => Date.parse(day));
  const last = times.length ? Math.max(...times) : Date.now();
  const length = Math.min(30, Math.max(14, (last - Math.min(...times)) / DAY + 1));
  return Array.from({ length }, (_, n) =>
    new Date(last - (length - 1 - n) * DAY).toISOString().slice(0, 10),
  );
}

/** Each of `series` is `{ name, tone, values }`, with a value for each day; they are stacked. */
export function barChart(days, series, format) {
  const upTo = (count, n) => series.slice(0, count).reduce((sum, { values }) => sum + values[n], 0);
  const top = roundUp(Math.max(...days.map((_, n) => upTo(series.length, n))));
  const labels = days.map((day) => day.slice(5));
  return chart({ labels, top, format, series, height: 170 }, (x, y, step) =>
    series.map(({ name, tone, values }, layer) =>
      values.map((value, n) => {
        const box = {
          x: x(n) - step * 0.32,
          width: step * 0.64,
          y: y(upTo(layer + 1, n)),
          height: y(0) - y(value),
        };
        return el(
          `rect.${tone}`,
          { ...box, rx: 1.5 },
          el("title", `${days[n]} · ${name}: ${format(value)}`),
        );
      }),
    ),
  );
}

export function lineChart(labels, series, top) {
  return chart({ labels, top, format: String, series, height: 260 }, (x, y) =>
    series.map(({ name, tone, values }) =>
      el(
        `path.${tone}`,
        { d: `M${values.map((value, n) => `${x(n)} ${y(value)}`).join("L")}` },
        el("title", name),
      ),
    ),
  );
}

function chart({ labels, top, format, series, height }, marks) {
  const svg = el("svg.chart", { height, role: "img" });
  const holder = el(
    "div.stack",
    svg,
    el(
      "div.row",
      series.map(({ name, tone }) => badge(name, tone)),
    ),
  );
  new ResizeObserver(
    ([
      {
        contentRect: { width },
      },
    ]) => {
      const step = Math.max(0, width - MARGIN.left - MARGIN.right) / labels.length;
      const x = (n) => MARGIN.left + (n + 0.5) * step;
      const y = (value) =>
        height - MARGIN.bottom - (value / top) * (height - MARGIN.top - MARGIN.bottom);
      const rule = (value) => [
        el("line", { x1: MARGIN.left, x2: width, y1: y(value), y2: y(value) }),
        el("text", { x: MARGIN.left - 6, y: y(value) + 4, "text-anchor": "end" }, format(value)),
      ];
      const every = Math.ceil(56 / step);
      const label = (words, n) =>
        n % every === 0 && el("text", { x: x(n), y: height - 5, "text-anchor": "middle" }, words);
      fill(svg, [0, top / 2, top].map(rule), labels.map(label), marks(x, y, step));
    },
  ).observe(holder);
  return holder;
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return Math.max(2, Math.ceil(value / unit / 2) * 2) * unit;
}
