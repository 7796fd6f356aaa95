// Elements. Whatever a puzzle's author wrote goes in through textContent or an attribute, so it stays text.

export const $ = (id) => document.getElementById(id);

export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(tag === "svg" ? $("board").namespaceURI : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

export function say(message, isError = false) {
  $("message").textContent = message;
  $("message").classList.toggle("error", isError);
}

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
