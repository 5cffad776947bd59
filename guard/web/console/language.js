// The console's own words are written in English, and looked up in Chinese.

import { CHINESE } from "./chinese.js";

export const language =
  localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

/** `t("{} of {}", 1, 2)` */
export function t(words, ...values) {
  const known = language === "zh" && Object.hasOwn(CHINESE, words);
  return (known ? CHINESE[words] : words).replaceAll("{}", () => values.shift());
}

/** A name from the API, such as `sent_anyway`, in words. */
export const term = (name) => t(name.replaceAll("_", " "));

export const figure = (value, digits = 1) =>
  value.toLocaleString(language, { maximumFractionDigits: digits });
export const percent = (part, whole) => `${figure(whole ? (100 * part) / whole : 0)}%`;

export function when(moment) {
  const date = new Date(moment);
  const isTime = /^\d{4}-/.test(moment) && !Number.isNaN(date.getTime());
  return isTime
    ? date.toLocaleString(language, { dateStyle: "medium", timeStyle: "short" })
    : moment;
}
