import { get, post } from "../api.js";
import { download, el, fill, toast } from "../dom.js";
import { figure, t, when } from "../language.js";
import {
  badge,
  button,
  card,
  empty,
  facts,
  field,
  heading,
  stats,
  table,
  tick,
} from "../widgets.js";
import { kindBadge, whom } from "./memory.js";

export async function data(refresh) {
  const [overview, faded, changes] = await Promise.all([
    get("statistics"),
    get("archive", { limit: 10 }),
    get("journal", { limit: 30 }),
  ]);
  const { live, superseded, archived } = overview.states;
  const exportAll = async () =>
    download("guard-memories.json", JSON.stringify(await get("export")));
  const exporting = card(
    "Export",
    el("p.faint", t("Every memory, private ones too, as one JSON bundle.")),
    el("div", button("Download the bundle", exportAll)),
  );
  return [
    heading("Data", "The journal is the truth; everything else is derived from it."),
    stats({
      Live: figure(live),
      Superseded: figure(superseded),
      Archived: figure(archived),
      People: figure(overview.people),
      Groups: figure(overview.groups),
    }),
    el("div.pair", importing(refresh), el("div.stack", exporting, health())),
    archiving(
      faded,
      Object.values(overview.kinds).reduce((sum, kind) => sum + kind.archivable, 0),
      refresh,
    ),
    card("The journal's tail", changes.length ? tail(changes) : empty("Nothing here yet.")),
  ];
}

function importing(refresh) {
  const result = el("div.stack");
  const file = el("input", { type: "file", accept: ".json" });
  function send(apply) {
    const { user, shared, replace } = Object.fromEntries(new FormData(form));
    return post("import", file.files[0], { apply, user, shared, replace });
  }
  async function apply() {
    toast(t("{} memories added.", (await send(true)).added));
    await refresh();
  }
  async function preview() {
    fill(result);
    if (!file.files.length) return;
    const report = await send(false);
    const counts = ["format", "added", "merged", "superseded", "removed"].map((key) => [
      key,
      report[key],
    ]);
    fill(
      result,
      facts(counts),
      report.warnings.slice(0, 5).map((words) => el("p.faint", words)),
      el("div", button("Apply", apply, { style: "primary" })),
    );
  }
  const form = el(
    "form.card",
    { onchange: preview, onsubmit: (event) => event.preventDefault() },
    el("h2", t("Import")),
    field("A bundle of ours, Jasmine's or MemoryCoreClaw's. You see a preview first.", file),
    field("User ID, for memories that name nobody", el("input", { name: "user" })),
    tick("Let every chat recall them", { name: "shared" }),
    tick("Replace all memories, after a backup", { name: "replace" }),
    result,
  );
  return form;
}

function health() {
  const result = el("div.stack");
  const run = (request) => async () => {
    fill(result, el("p.faint", t("Working…")));
    const { ok, memories, problems } = await request();
    const verdict = ok
      ? badge(t("Healthy: {} memories", figure(memories)), "good")
      : badge(t("Problems"), "block");
    fill(
      result,
      el("div", verdict),
      problems.map((problem) => el("p", problem)),
    );
  };
  const buttons = el(
    "div.row",
    button(
      "Check now",
      run(() => get("health")),
    ),
    button(
      "Rebuild",
      run(() => post("rebuild")),
    ),
  );
  return card(
    "Health",
    el("p.faint", t("Compare the search index with the journal, or make it anew.")),
    buttons,
    result,
  );
}

function archiving(faded, count, refresh) {
  if (!count) return card("Archive", el("p.faint", t("Nothing has faded enough to be archived.")));
  const columns = [
    ["Text", ({ text }) => text, "words"],
    ["Kind", ({ kind }) => kindBadge(kind)],
    ["About", whom],
    ["Idle days", (memory) => memory.idle_days, "figure"],
  ];
  const archive = async () => refresh(await post("archive"));
  return card(
    "Archive",
    table(faded, columns),
    el(
      "div.row",
      el(
        "span.faint.grow",
        t("Faded: {}. What is archived can be restored in the library.", figure(count)),
      ),
      button("Archive them", archive),
    ),
  );
}

const tail = (changes) =>
  table(changes, [
    ["Time", ({ at }) => when(at)],
    ["Change", ({ op }) => el("code", op)],
    [
      "Text",
      ({ put, drop, hits, days }) =>
        el(
          "span.clamp",
          put.at(-1)?.text ??
            [...drop, ...Object.keys({ ...hits, ...days })].slice(0, 8).join(", "),
        ),
      "words",
    ],
  ]);
