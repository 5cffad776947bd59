// One memory: its details, and the dialogs that change it.

import { call, memoryPath, patch, post } from "../api.js";
import { el, toast } from "../dom.js";
import { figure, t, term, when } from "../language.js";
import { ask, badge, button, facts, field, select, tick } from "../widgets.js";

export const KINDS = ["address", "person", "fact", "preference", "promise", "event", "meme"];
export const kindTone = (kind) => `tone${KINDS.indexOf(kind)}`;
export const kindBadge = (kind) => badge(term(kind), kindTone(kind));
export const whom = ({ name, user }) => name ?? user ?? "";
export const scope = (memory) =>
  memory.shared ? t("shared") : (memory.group ?? t(memory.private ? "private" : "everyone"));

export function details(memory, changed) {
  const restore = async () => changed(await post(`${memoryPath(memory.id)}/restore`));
  return [
    el(
      "div.row",
      kindBadge(memory.kind),
      memory.core && badge(t("core")),
      memory.state !== "live" && badge(term(memory.state)),
    ),
    el("p.bubble", memory.text),
    facts([
      ["About", [memory.name, memory.user].filter(Boolean).join(" · ")],
      ["Scope", scope(memory)],
      ["Weight", `${figure(memory.weight)} → ${figure(memory.effective_weight)}`],
      ["Idle days", memory.idle_days],
      ["Hits", memory.hits],
      ["Source", `${term(memory.source)} · ${figure(100 * memory.confidence)}%`],
      ["Tags", memory.tags.join(", ")],
      ["Emotion", memory.emotion],
      ["Learned", when(memory.at)],
      ["Replaced by", memory.superseded_by],
      ["ID", el("code", memory.id)],
    ]),
    el(
      "div.row",
      button("Edit", () => edit(memory, changed)),
      memory.archived && button("Restore", restore),
      button("Remove", () => remove(memory, changed), { style: "danger" }),
      memory.user != null &&
        button("Forget this person", () => forget(memory, changed), { style: "danger" }),
    ),
  ];
}

export const ownerFields = (user) => [
  field("User ID", el("input", { name: "user", value: user })),
  field("Group ID", el("input", { name: "group" })),
];
export const owner = (form) => ({ user: form.user || null, group: form.group || null });

export function add(user, changed) {
  const fields = [ownFields({ text: "", kind: "fact", weight: 6, tags: [] }), ownerFields(user)];
  ask("Add a memory", fields, "Save", async (form) =>
    changed(await post("memories", { ...own(form), ...owner(form) })),
  );
}

function edit(memory, changed) {
  ask("Edit", ownFields(memory), "Save", async (form) =>
    changed(await patch(memoryPath(memory.id), own(form))),
  );
}

function remove(memory, changed) {
  const warning =
    memory.core &&
    tick("It is a core memory. Remove it all the same.", { name: "force", required: true });
  ask("Remove this memory?", [el("p.bubble", memory.text), warning], "Remove", async (form) => {
    await call("DELETE", memoryPath(memory.id), { query: { force: "force" in form } });
    await changed(null);
  });
}

function forget({ user }, changed) {
  const warning = el(
    "p",
    t(
      "This erases all memories, messages and verdicts of {} from every file. It cannot be undone.",
      user,
    ),
  );
  ask(
    "Forget this person",
    [warning, field("Type their ID to confirm", el("input", { name: "user" }))],
    "Forget",
    async (form) => {
      if (form.user !== user) throw new Error(t("That is not their ID."));
      toast(t("{} memories erased.", (await post("forget", { user })).erased));
      await changed(null, { forgotten: true });
    },
  );
}

const ownFields = (memory) => [
  field("Text", el("textarea", { name: "text", rows: 3, required: true }, memory.text)),
  el(
    "div.row",
    field(
      "Kind",
      select(
        { name: "kind" },
        KINDS.map((kind) => [kind, term(kind)]),
        memory.kind,
      ),
    ),
    field(
      "Weight",
      el("input", {
        name: "weight",
        type: "number",
        min: 1,
        max: 10,
        step: "any",
        value: memory.weight,
        required: true,
      }),
    ),
  ),
  field("Name", el("input", { name: "name", value: memory.name })),
  field("Tags", el("input", { name: "tags", value: memory.tags.join(", ") })),
  tick("Let every chat recall it", { name: "shared", checked: memory.shared }),
];

const own = (form) => ({
  text: form.text,
  kind: form.kind,
  weight: Number(form.weight),
  name: form.name || null,
  tags: form.tags
    .split(/[,，]/)
    .map((tag) => tag.trim())
    .filter(Boolean),
  shared: "shared" in form,
});
