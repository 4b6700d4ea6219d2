// Draws rows of words and buttons. The server says what each row and each button is.

import { INPUT_PAUSE_MS } from "./aim.js";
import { make } from "./dom.js";

/** @import { Button, Choice, Row } from "./types.js" */

/** @type {WeakMap<EventTarget, {choice: Choice | null, timer: number}>} What each button does now. */
const states = new WeakMap();

/**
 * Takes a click on this element, and returns what it chooses, if anything.
 * @param {EventTarget | null} target
 */
export function choiceOf(target) {
  if (!(target instanceof Element) || target.getAttribute("aria-disabled") === "true") return null;
  // The second half of a double click must not choose it again.
  settle(target);
  return states.get(target)?.choice ?? null;
}

/**
 * The button ignores clicks for a moment, because they were meant for what was in its place.
 * @param {Element} button
 */
function settle(button) {
  const state = states.get(button);
  if (!state) return;
  button.setAttribute("aria-disabled", "true");
  clearTimeout(state.timer);
  const wake = () => button.setAttribute("aria-disabled", String(state.choice === null));
  state.timer = setTimeout(wake, INPUT_PAUSE_MS);
}

/** @type {(element: Element, button: Button) => void} */
export function drawButton(element, { label, description, choice }) {
  if (element.textContent !== label) element.textContent = label;
  element.setAttribute("aria-label", description);
  element.classList.toggle("unused", choice === null);
  const state = states.get(element) ?? { choice: null, timer: 0 };
  const isChanged = JSON.stringify(state.choice) !== JSON.stringify(choice);
  state.choice = choice;
  states.set(element, state);
  if (isChanged) settle(element);
}

/**
 * Keeps the elements that are there, so that focus and a touch that has begun stay where they are.
 * @type {(element: Element, row: Row) => void}
 */
export function drawRow(element, row) {
  if (element.children.length === 0) {
    const words = make("span", "words", make("b", ""), " ", make("small", ""));
    const buttons = row.buttons.map(() => make("button", ""));
    element.append(words, make("span", "buttons", ...buttons));
  }
  const [words, buttons] = element.children;
  const [label, detail] = words.children;
  if (label.textContent !== row.label) label.textContent = row.label;
  if (detail.textContent !== row.detail) detail.textContent = row.detail;
  row.buttons.forEach((button, index) => drawButton(buttons.children[index], button));
}

/** @param {Element} line */
export const labelOf = (line) => line.querySelector("b")?.textContent ?? "";

/**
 * Each row keeps its own element. One that this moves on the screen ignores clicks for a moment.
 * @type {(list: HTMLElement, rows: Row[]) => void}
 */
export function drawRows(list, rows) {
  const placeOf = (/** @type {Element} */ line) => JSON.stringify(line.getBoundingClientRect());
  const places = new Map([...list.children].map((line) => [line, placeOf(line)]));
  const lines = new Map([...list.children].map((line) => [labelOf(line), line]));
  for (const [label, line] of lines) {
    if (!rows.some((row) => row.label === label)) line.remove();
  }
  rows.forEach((row, index) => {
    const line = lines.get(row.label) ?? make("li", "row");
    if (list.children[index] !== line) list.insertBefore(line, list.children[index] ?? null);
    drawRow(line, row);
  });
  for (const line of list.children) {
    if (places.get(line) !== placeOf(line)) line.querySelectorAll("button").forEach(settle);
  }
}
