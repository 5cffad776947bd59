import { get } from "../api.js";
import { debounced, el, region } from "../dom.js";
import { t } from "../language.js";
import { empty, heading, select, table } from "../widgets.js";

export async function relations() {
  const redraw = () => graph.redraw();
  const entity = el("input.grow", {
    type: "search",
    placeholder: t("Start from a name"),
    oninput: debounced(redraw),
  });
  const depth = select(
    { "aria-label": t("Depth"), onchange: redraw },
    [1, 2, 3].map((n) => [n, t("Depth {}", n)]),
    2,
  );
  const graph = region("div.stack", async () => {
    const query = { entity: entity.value.trim(), depth: depth.value };
    const [edges, picture] = await Promise.all([
      get("relations", query),
      get("relations.svg", query),
    ]);
    if (!edges.length) return empty("No relations match.");
    // The server draws it, with every name escaped; the content security policy stands behind that.
    const svg = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
    const columns = [
      ["From", (edge) => edge.subject],
      ["Relation", (edge) => el("code", edge.type)],
      ["To", (edge) => edge.object],
      ["Evidence", (edge) => edge.evidence, "words"],
    ];
    return [
      el("section.card", el("div.graph.scroll", svg)),
      el("section.card", table(edges, columns)),
    ];
  });
  return [
    heading("Relations", "Who and what is linked. The first 200 links are shown."),
    el("div.row", entity, depth),
    await graph.redraw(),
  ];
}
