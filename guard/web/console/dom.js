// Builds elements. Every string becomes a text node, so stored text stays text.

const SVG_TAGS = new Set(["svg", "g", "rect", "line", "path", "text", "title"]);

/** `el("p.faint", { onclick }, "words", child)`; the attributes may be left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

/** Replace a node's children. Lists are flattened, and `null` and `false` left out. */
export function fill(node, ...children) {
  node.replaceChildren(
    ...children.flat(Infinity).filter((child) => child != null && child !== false),
  );
  return node;
}

/** A part of a page that can be drawn again. Of overlapping draws, the last one asked for wins. */
export function region(selector, draw) {
  const node = el(selector);
  let latest = 0;
  node.redraw = async () => {
    const mine = ++latest;
    const children = await draw();
    return mine === latest ? fill(node, children) : node;
  };
  return node;
}

export function debounced(action, milliseconds = 200) {
  let timer;
  return (...given) => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds, ...given);
  };
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const hideToast = debounced(() => fill(document.getElementById("toast")), 5000);

export function toast(message) {
  fill(document.getElementById("toast"), message);
  hideToast();
}
