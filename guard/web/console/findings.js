// A reply with its findings marked, and each finding beside its evidence.

import { el } from "./dom.js";
import { t } from "./language.js";
import { badge, facts } from "./widgets.js";

export function outcomeBadge({ ok, findings }) {
  if (!ok) return badge(t("Blocked"), "block");
  return findings.length ? badge(t("Noted"), "note") : badge(t("Passed"), "good");
}

export function explained(reply, { findings }) {
  return [el("p.bubble", marked(reply, findings)), findings.map(finding)];
}

function marked(reply, findings) {
  const characters = Array.from(reply); // Spans count code points, not UTF-16 units.
  const cuts = [...new Set([0, characters.length, ...findings.flatMap(({ span }) => span)])].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).map((end, n) => {
    const words = characters.slice(cuts[n], end).join("");
    const worst = findings.find(({ span }) => span[0] <= cuts[n] && end <= span[1]);
    return worst ? el(`mark.${worst.level}`, words) : words;
  });
}

function finding({ check, rule, level, summary, evidence, constraint, unchecked }) {
  const id = `${check}/${rule}`;
  return el(
    `div.finding.${level}`,
    el("p", el("code", id), " ", t(id) === id ? summary : t(id)),
    facts([
      ...evidence.slice(0, 3).map(({ kind, text }) => [kind, text]),
      ["unchecked", unchecked ? t("The sources that would settle it were not given.") : null],
      ["constraint", level === "block" ? constraint : null],
    ]),
  );
}
