import { get, patch, post } from "../api.js";
import { el, region } from "../dom.js";
import { t, term, when } from "../language.js";
import { ask, badge, button, empty, field, heading, pager, select, table } from "../widgets.js";
import { owner, ownerFields, whom } from "./memory.js";

const PAGE = 50;
const named = (values) => values.map((value) => [value, term(value)]);

export async function promises() {
  let offset = 0;
  const go = (to) => list.redraw((offset = to));
  const status = select(
    { "aria-label": t("Status"), onchange: () => go(0) },
    named(["open", "done", "cancelled"]),
  );
  const mark = ({ id }, words, to) =>
    button(words, async () =>
      go(offset, await patch(`promises/${encodeURIComponent(id)}`, { status: to })),
    );
  const actions = (promise) =>
    promise.status === "open"
      ? [mark(promise, "Done", "done"), " ", mark(promise, "Call off", "cancelled")]
      : mark(promise, "Reopen", "open");
  const list = region("section.card", async () => {
    const page = await get("promises", { status: status.value, offset, limit: PAGE + 1 });
    const rows = table(page.slice(0, PAGE), [
      ["Promise", ({ text }) => text, "words"],
      ["Made by", ({ by }) => by && term(by)],
      ["With", whom],
      ["Due", due],
      ["", actions, "figure"],
    ]);
    return [
      page.length ? rows : empty("Nothing here yet."),
      pager({ offset, size: PAGE, more: page.length > PAGE }, go),
    ];
  });
  const tools = el(
    "div.row",
    status,
    el("span.grow"),
    button("Add a promise", () => add(() => go(offset)), { style: "primary" }),
  );
  return [
    heading("Promises", "What the bot and its people have committed to."),
    tools,
    await list.redraw(),
  ];
}

function due({ due: moment, status }) {
  if (!moment) return null;
  const overdue = status === "open" && /^\d{4}-/.test(moment) && Date.parse(moment) < Date.now();
  return [when(moment), " ", overdue && badge(t("overdue"), "note")];
}

function add(changed) {
  const fields = [
    field("Text", el("textarea", { name: "text", required: true })),
    field("Made by", select({ name: "by" }, named(["assistant", "user", "both"]))),
    field("Due", el("input", { name: "due", type: "datetime-local" })),
    ownerFields(),
  ];
  ask("Add a promise", fields, "Save", async (form) => {
    await post("promises", {
      text: form.text,
      by: form.by,
      due: form.due ? new Date(form.due) : null,
      ...owner(form),
    });
    await changed();
  });
}
