// Builds elements. Text always goes in as text.

import { gettext } from "./messages.js";

/** el("p.note", { title: "…" }, "text", child): a tag with classes, then optional attributes, then children. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (value !== undefined) element.setAttribute(name, value);
    }
  }
  element.append(...present(children));
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

function present(children) {
  return children.flat(Infinity).filter(Boolean);
}

/** A sentence in which `backticks` mark code, or whatever else `tag` names. */
export function sentence(text, tag = "code") {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el(tag, part) : part));
}

/** Markdown that the server has rendered and sanitised. */
export function rendered(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export function button(label, onclick, attributes = {}) {
  return el("button.button.small", { type: "button", onclick, ...attributes }, label);
}

export function labelled(label, ...content) {
  return el("div", el("p.label", label), content);
}

export const MOD = /Mac|iPhone|iPad/.test(navigator.platform) ? gettext("Cmd") : gettext("Ctrl");
