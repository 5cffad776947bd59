const DAY = 86400000;
const MOST_COLUMNS = 60;

function sized(className, dimension, share) {
  const node = element("span", className);
  node.style[dimension] = `${100 * share}%`;
  return node;
}

function checkChart(checks, choose) {
  const rows = Object.entries(checks).sort(([, a], [, b]) => b.blocked - a.blocked);
  const longest = Math.max(1, ...rows.map(([, row]) => row.blocked + row.noted));
  return rows.map(([check, row]) => {
    const bars = [["block", row.blocked], ["note", row.noted]].map(
      ([level, count]) => sized(level, "width", count / longest),
    );
    const button = element(
      "button", "row bar",
      element("span", "", checkName(check)),
      element("span", "track", ...bars),
      muted(`${row.blocked.toLocaleString(language)} · ${percent(row.rate)}`),
    );
    button.title = say("counts", row.blocked, row.noted);
    button.onclick = () => choose(check);
    return button;
  });
}

// Runs of days of equal length, with those in which nothing was said.
function periods(days) {
  const times = Object.keys(days).map(Date.parse);
  const [first, last] = [times[0], times.at(-1)];
  const length = DAY * Math.ceil((last - first + DAY) / DAY / MOST_COLUMNS);
  const day = (time) => new Date(Math.min(time, last)).toISOString().slice(0, 10);
  const all = Array.from({ length: Math.floor((last - first) / length) + 1 }, (_, n) => (
    { from: day(first + n * length), to: day(first + (n + 1) * length - DAY), replies: 0, blocked: 0 }
  ));
  Object.values(days).forEach((counts, n) => {
    const period = all[Math.floor((times[n] - first) / length)];
    period.replies += counts.replies;
    period.blocked += counts.blocked;
  });
  return all;
}

function timeChart(days) {
  if (!Object.keys(days).length) return [muted(say("undated"))];
  const all = periods(days);
  const rate = (period) => period.blocked / (period.replies || 1);
  const peak = Math.max(...all.map(rate));
  const columns = all.map((period) => {
    const bar = sized(period.blocked ? "block" : "block clean", "height", rate(period) / (peak || 1));
    const column = element("div", "column", period.replies && bar);
    const when = [...new Set([period.from, period.to])].join(" – ");
    column.title = say("period", when, period.blocked, period.replies);
    return column;
  });
  return [
    muted(say("peak", percent(peak))),
    element("div", "columns", ...columns),
    element("div", "row", muted(all[0].from), muted(all.at(-1).to)),
  ];
}
