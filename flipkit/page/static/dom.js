// Elements. Whatever a puzzle's author wrote goes in through textContent or an attribute, so it stays text.

export const $ = (id) => document.getElementById(id);
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(tag === "svg" ? $("board").namespaceURI : parent.namespaceURI, tag);
  set(element, attributes);
  element.textContent = text;
  return parent.appendChild(element);
}

// Writing the same text again would make a screen reader repeat it.
export function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

// `options` are pairs of a value and its words. An unchanged list is left alone, so that the keyboard keeps its place.
export function offer(select, options, chosen) {
  if (select.offered !== JSON.stringify(options)) {
    select.offered = JSON.stringify(options);
    select.replaceChildren();
    for (const [value, words] of options) add(select, "option", { value }, words);
  }
  select.value = chosen;
}

// A message goes into the open dialog, if there is one, since that covers the page.
export function say(message, isError = false) {
  for (const place of document.querySelectorAll(".message")) place.textContent = "";
  const place = document.querySelector("dialog[open] .message") ?? $("message");
  place.textContent = message;
  place.classList.toggle("error", isError);
}

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : /(s|ch)$/.test(noun) ? "es" : "s"}`;
export const sentences = (...parts) => parts.filter(Boolean).join(" ");
