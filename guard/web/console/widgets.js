// The pieces that pages are made of.

import { el, fill } from "./dom.js";
import { t } from "./language.js";

export const heading = (title, lead) => el("div", el("h1", t(title)), el("p.faint", t(lead)));
export const card = (title, ...children) => el("section.card", el("h2", t(title)), children);
export const badge = (words, tone = "plain") => el(`span.badge.${tone}`, words);
export const empty = (words) => el("p.empty", t(words));
export const meter = (value, max) => el("meter", { value, max });

export function button(words, onclick, { style, ...attributes } = {}) {
  return el(
    style ? `button.${style}` : "button",
    { type: "button", onclick, ...attributes },
    t(words),
  );
}

export function stats(figures) {
  const tile = ([label, value]) => el("div.card", el("span.faint", t(label)), el("strong", value));
  return el("div.stats", Object.entries(figures).map(tile));
}

/** Labels and values; those without a value are left out. */
export function facts(pairs) {
  const filled = pairs.filter(([, value]) => value != null && value !== "");
  return el(
    "dl.facts",
    filled.map(([label, value]) => [el("dt", t(label)), el("dd", value)]),
  );
}

/** Each column is `[heading, cell(row), class]`. */
export function table(rows, columns) {
  const styled = (tag, style) => (style ? `${tag}.${style}` : tag);
  const head = columns.map(([title, , style]) => el(styled("th", style), t(title)));
  const line = (row) =>
    el(
      "tr",
      columns.map(([, cell, style]) => el(styled("td", style), cell(row))),
    );
  return el("div.scroll", el("table", el("thead", el("tr", head)), el("tbody", rows.map(line))));
}

/** `choices` are `[value, words]` pairs. */
export function select(attributes, choices, chosen) {
  const option = ([value, words]) => el("option", { value, selected: value === chosen }, words);
  return el("select", attributes, choices.map(option));
}

export const field = (label, control) => el("label", el("span.faint", t(label)), control);
export const tick = (label, attributes) =>
  el("label.tick", el("input", { type: "checkbox", ...attributes }), t(label));

export function pager({ offset, size, more, label }, go) {
  if (!offset && !more) return null;
  return el(
    "div.row",
    el("span.faint.grow", label),
    button("Previous", () => go(Math.max(0, offset - size)), { disabled: !offset }),
    button("Next", () => go(offset + size), { disabled: !more }),
  );
}

/** A form in a dialog. It stays open, with the reason, if `submit` throws. */
export function ask(title, children, action, submit) {
  const problem = el("p", { role: "alert" });
  const confirm = el("button.primary", t(action));
  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(Object.fromEntries(new FormData(event.target)));
      dialog.close();
    } catch (error) {
      fill(problem, error.message);
      confirm.disabled = false;
    }
  }
  const buttons = el(
    "div.row",
    confirm,
    button("Cancel", () => dialog.close()),
  );
  const form = el("form.card", { onsubmit }, el("h2", t(title)), children, problem, buttons);
  const dialog = el("dialog", { onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}
