// The frame: navigation, language, theme and the token.

import { Unauthorized } from "./api.js";
import { el, fill, toast } from "./dom.js";
import { language, t } from "./language.js";
import { curves } from "./pages/curves.js";
import { data } from "./pages/data.js";
import { library } from "./pages/library.js";
import { promises } from "./pages/promises.js";
import { relations } from "./pages/relations.js";
import { tokens } from "./pages/tokens.js";
import { tryIt } from "./pages/try.js";
import { verdicts } from "./pages/verdicts.js";
import { button, card, field } from "./widgets.js";

const PAGES = new Map([
  ["#verdicts", ["Verdicts", verdicts]],
  ["#try", ["Try it", tryIt]],
  ["#library", ["Library", library]],
  ["#promises", ["Promises", promises]],
  ["#relations", ["Relations", relations]],
  ["#curves", ["Curves", curves]],
  ["#tokens", ["Tokens", tokens]],
  ["#data", ["Data", data]],
]);
const root = document.documentElement;
const main = document.querySelector("main");
const chosen = () => (PAGES.has(location.hash) ? location.hash : "#verdicts");

async function show() {
  const hash = chosen();
  const link = ([href, [title]]) =>
    el("a", { href, "aria-current": href === hash && "page" }, t(title));
  fill(document.querySelector("nav"), [...PAGES].map(link));
  const [title, page] = PAGES.get(hash);
  document.title = `${t(title)} · reply-guard`;
  const content = await page(show).catch(failed);
  if (hash === chosen()) fill(main, content);
}

function failed(error) {
  if (!(error instanceof Unauthorized))
    return card("Something went wrong", el("p", { role: "alert" }, error.message));
  const token = el("input", {
    type: "password",
    required: true,
    pattern: "[ -~]+",
    autocomplete: "current-password",
  });
  function onsubmit(event) {
    event.preventDefault();
    sessionStorage.setItem("token", token.value);
    show();
  }
  const refused = sessionStorage.getItem("token") && t("That token was refused.");
  const form = [
    field("Token", token),
    el("p", { role: "alert" }, refused),
    el("div", el("button.primary", t("Open"))),
  ];
  return el("form.card", { onsubmit }, el("h2", t("This server needs its token")), form);
}

function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}

function switchTheme() {
  const dark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = dark ? "light" : "dark"));
}

root.lang = language === "zh" ? "zh-Hans" : "en";
root.dataset.theme = localStorage.getItem("theme") ?? "";
fill(
  document.querySelector(".switches"),
  button(language === "zh" ? "English" : "中文", switchLanguage),
  button("◐", switchTheme, { "aria-label": t("Light or dark") }),
);
addEventListener("hashchange", show);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason instanceof Unauthorized) fill(main, failed(event.reason));
  else toast(event.reason.message);
});
show();
