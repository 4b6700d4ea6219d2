// Draws the lobby and the challenge. The server says what each row and each button is.

import { byId, make, setText, shrinkToFit } from "./dom.js";

/** @import { Choice, Row, View } from "./types.js" */

/** @type {WeakMap<EventTarget, Choice>} What each button does now. */
const choices = new WeakMap();

const find = /** @type {HTMLInputElement} */ (byId("find"));

/** Whether the lobby shows, and the AI is about to step in. */
let isCountingDown = false;

/**
 * @param {(choice: Choice) => void} choose For the lobby.
 * @param {(choice: Choice) => void} answer For the challenge.
 */
export function listenForChoices(choose, answer) {
  /** @type {(act: (choice: Choice) => void) => (event: Event) => void} */
  const onClick = (act) => (event) => {
    const choice = event.target && choices.get(event.target);
    if (choice) act(choice);
  };
  byId("lobby").onclick = onClick(choose);
  byId("challenge").onclick = onClick(answer);
  // Someone who is about to type is using the lobby, which stops the countdown to the AI.
  find.oninput = find.onfocus = () => choose({ Find: find.value });
  // So is someone who scrolls. The page also scrolls by itself, but only to its top.
  const stopCountdown = () => {
    if (isCountingDown) choose({ Find: find.value });
    isCountingDown = false;
  };
  for (const type of ["wheel", "touchmove", "keydown"]) {
    addEventListener(type, stopCountdown, { passive: true });
  }
  addEventListener("scroll", () => scrollY > 0 && stopCountdown());
}

/** @param {View | undefined} view */
export function drawLobby(view) {
  const lobby = view?.lobby;
  isCountingDown = Boolean(lobby && view.countdown);
  byId("lobby").hidden = !lobby;
  document.body.classList.toggle("lobby", Boolean(lobby));
  if (!lobby) {
    find.value = "";
    return;
  }
  drawRows(byId("games"), lobby.games);
  setText("summary", lobby.summary);
  drawRows(byId("people"), lobby.people);
  shrinkToFit([
    .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#people .words")),
  ]);
}

/**
 * It takes the heading's place, where it covers no board and nobody is about to touch.
 * @param {Row | null | undefined} challenge
 */
export function drawChallenge(challenge) {
  const banner = byId("challenge");
  document.body.classList.toggle("challenged", Boolean(challenge));
  if (!challenge) return banner.replaceChildren();
  drawRow(banner, challenge);
  shrinkToFit([/** @type {HTMLElement} */ (banner.firstElementChild)]);
}

/**
 * Keeps the elements that are there, so that focus and a touch that has begun stay where they are.
 * @param {Element} parent
 * @param {number} count
 * @param {() => HTMLElement} makeOne
 */
function resize(parent, count, makeOne) {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(makeOne());
}

/** @type {(list: HTMLElement, rows: Row[]) => void} */
function drawRows(list, rows) {
  resize(list, rows.length, () => make("li", ""));
  rows.forEach((row, index) => drawRow(list.children[index], row));
}

/** @type {(element: Element, row: Row) => void} */
function drawRow(element, row) {
  if (element.children.length === 0) {
    const words = make("span", "words", make("b", ""), " ", make("small", ""));
    element.append(words, make("span", "buttons"));
  }
  const [words, buttons] = element.children;
  const [label, detail] = words.children;
  if (label.textContent !== row.label) label.textContent = row.label;
  if (detail.textContent !== row.detail) detail.textContent = row.detail;
  resize(buttons, row.buttons.length, () => make("button", ""));
  row.buttons.forEach(({ label, choice }, index) => {
    const button = /** @type {HTMLButtonElement} */ (buttons.children[index]);
    if (button.textContent !== label) button.textContent = label;
    button.hidden = label === "";
    button.setAttribute("aria-label", `${label}: ${row.label}`);
    button.setAttribute("aria-disabled", String(choice === null));
    if (choice) choices.set(button, choice);
    else choices.delete(button);
  });
}
