import { post } from "../api.js";
import { debounced, el, region } from "../dom.js";
import { explained, outcomeBadge } from "../findings.js";
import { figure, language, t, term } from "../language.js";
import { empty, field, heading, meter, table } from "../widgets.js";

const SCORES = {
  fact: "Fact",
  risk: "Risk",
  expression: "Expression",
  relation: "Relationship",
  intent: "Intent",
  total: "Total",
};
const SAMPLES = {
  en: {
    said: "So cold today",
    reply: "You told me you live in York, so wrap up!",
    memories: "Lives in Leeds\nHas a cat called Miso",
  },
  zh: {
    said: "今天好冷",
    reply: "你上次说住在上海，记得多穿点。",
    memories: "她住在杭州\n她养了一只叫团子的猫",
  },
};

export async function tryIt() {
  const oninput = debounced(() => result.redraw());
  const box = (text, rows) => el("textarea", { rows, oninput }, text);
  const sample = SAMPLES[language];
  const [said, reply, memories, promised] = [
    box(sample.said, 2),
    box(sample.reply, 4),
    box(sample.memories, 4),
    box("", 2),
  ];
  const lines = (input) => input.value.split("\n").filter((line) => line.trim());
  const result = region("section.card", async () => {
    const text = reply.value;
    if (!text) return empty("Type a reply.");
    const history = lines(said).map((content) => ({ role: "user", content }));
    const verdict = await post("verify", {
      reply: text,
      history,
      memories: lines(memories),
      promises: lines(promised),
    });
    return [
      el("div.row", outcomeBadge(verdict)),
      explained(text, verdict),
      verdict.skipped.length > 0 &&
        el("p.faint", t("Skipped for its language: {}", verdict.skipped.map(term).join(", "))),
      verdict.errors.map((error) => el("p", { role: "alert" }, error)),
      table(Object.entries(verdict.scores), [
        ["Score", ([name]) => t(SCORES[name])],
        ["", ([, score]) => el(score < 0.5 ? "span.block" : "span", meter(score, 1))],
        ["", ([, score]) => figure(score, 2), "figure"],
      ]),
    ];
  });
  const form = el(
    "section.card",
    field("The user said", said),
    field("The reply", reply),
    field("Memories, one a line", memories),
    field("Open promises, one a line", promised),
  );
  return [
    heading("Try it", "The verdict follows as you type. Nothing is stored."),
    el("div.pair", form, await result.redraw()),
  ];
}
