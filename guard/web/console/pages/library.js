import { get } from "../api.js";
import { debounced, el, fill, region } from "../dom.js";
import { figure, t, term } from "../language.js";
import { button, empty, heading, meter, pager, select, stats } from "../widgets.js";
import { KINDS, add, details, kindBadge, kindTone, scope, whom } from "./memory.js";

const PAGE = 30;
const pressable = (pressed, onclick, ...children) =>
  el("button", { onclick, "aria-pressed": String(pressed) }, children);

export async function library() {
  const filters = { search: "", kind: null, user: null, state: "live", order: "newest", offset: 0 };
  let overview, people, page, chosen;

  async function narrow(changes) {
    Object.assign(filters, { offset: 0 }, changes);
    await Promise.all([list.redraw(), kinds.redraw(), showPeople()]);
  }

  async function changed(memory, { forgotten } = {}) {
    chosen = memory;
    [overview, people] = await Promise.all([
      get("statistics"),
      get("people", { search: finder.value, limit: 15 }),
    ]);
    await Promise.all([
      figures.redraw(),
      detail.redraw(),
      narrow(forgotten ? { user: null } : { offset: filters.offset }),
    ]);
  }

  const figures = region("div", () =>
    stats({
      Memories: figure(overview.total),
      "New today": figure(overview.new_today),
      "With an identity": figure(overview.with_identity),
      "Mean weight": figure(overview.mean_weight),
    }),
  );
  const kinds = region("div.row", () =>
    [null, ...KINDS].map((kind) =>
      pressable(
        filters.kind === kind,
        () => narrow({ kind }),
        term(kind ?? "all"),
        " ",
        el("span.faint", figure(overview.kinds[kind]?.count ?? overview.total)),
      ),
    ),
  );

  const findPeople = debounced(async () =>
    showPeople((people = await get("people", { search: finder.value, limit: 15 }))),
  );
  const finder = el("input", {
    type: "search",
    placeholder: t("Find a person"),
    oninput: findPeople,
  });
  const index = el("aside.card.list.index", finder);
  function showPeople() {
    const person = (one) =>
      pressable(
        filters.user === one.user,
        () => narrow({ user: one.user }),
        el("span", whom(one) || t("Everyone")),
        el("span.faint", one.memories),
      );
    for (const old of index.querySelectorAll("button")) old.remove();
    index.append(...[{ user: null }, ...people].map(person));
  }

  const detail = region("aside.card.detail", () =>
    chosen ? details(chosen, changed) : empty("Choose a memory."),
  );
  async function choose(memory) {
    chosen = memory;
    fill(list, rows());
    (await detail.redraw()).scrollIntoView({ block: "nearest" });
  }
  const row = (memory) =>
    pressable(
      memory.id === chosen?.id,
      () => choose(memory),
      el(
        "span",
        el("span.clamp", memory.text),
        el("span.faint", [whom(memory), scope(memory)].filter(Boolean).join(" · ")),
      ),
      kindBadge(memory.kind),
      el(`span.${kindTone(memory.kind)}`, meter(memory.effective_weight, 10)),
    );
  function rows() {
    const { offset } = filters;
    const label = t("{}–{} of {}", offset + 1, offset + page.items.length, figure(page.total));
    const paging = pager({ offset, size: PAGE, more: offset + PAGE < page.total, label }, (to) =>
      narrow({ offset: to }),
    );
    return [page.items.length ? page.items.map(row) : empty("No memories match."), paging];
  }
  const list = region("section.card.list", async () => {
    page = await get("memories", { ...filters, limit: PAGE });
    return rows();
  });

  const choice = (name, values) =>
    select(
      { "aria-label": t(name), onchange: ({ target }) => narrow({ [name]: target.value }) },
      values.map((value) => [value, term(value)]),
    );
  const search = el("input.grow", {
    type: "search",
    placeholder: t("Search memories"),
    oninput: debounced(() => narrow({ search: search.value })),
  });
  const tools = el(
    "div.row",
    search,
    choice("state", ["live", "superseded", "archived", "closed", "all"]),
    choice("order", ["newest", "oldest", "weight"]),
    button("Add a memory", () => add(filters.user, changed), { style: "primary" }),
  );
  await changed(null);
  return [
    heading("Library", "All that the bot remembers."),
    figures,
    tools,
    kinds,
    el("div.library", index, list, detail),
  ];
}
