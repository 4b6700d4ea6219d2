// Lays out the lobby and the challenge.

import { watchAim } from "./aim.js";
import { byId, setText, shrinkToFit } from "./dom.js";
import { choiceOf, drawButton, drawRow, drawRows, labelOf } from "./rows.js";

/** @import { Choice, Lobby, Row, View } from "./types.js" */

/** @type {Row["buttons"]} */
const NO_BUTTONS = [0, 1].map(() => ({ label: "", description: "", choice: null }));

const find = /** @type {HTMLInputElement} */ (byId("find"));
const boards = /** @type {HTMLSelectElement} */ (byId("boards"));
const people = byId("people");

/** @type {Lobby | undefined} */
let shown;
/** Whether the lobby shows, and the AI is about to step in. */
let isCountingDown = false;
/** Whether the list has been searched since it was last drawn for another reason. */
let isSearching = false;

const isAiming = watchAim(people, () => drawPeople());

/** @param {(choice: Choice) => void} choose */
export function listenForChoices(choose) {
  byId("lobby").onclick = byId("challenge").onclick = (event) => {
    const choice = choiceOf(event.target);
    if (choice) choose(choice);
  };
  boards.onchange = () => {
    const choice = shown?.board.buttons.find((one) => one.description === boards.value)?.choice;
    if (choice) choose(choice);
  };
  find.oninput = () => {
    isSearching = true;
    choose({ Find: find.value });
  };
  // Whoever uses the lobby in any way must not be taken away by the countdown to the AI.
  const stopCountdown = () => {
    if (isCountingDown) choose({ Find: find.value });
    isCountingDown = false;
  };
  for (const type of ["wheel", "touchmove", "keydown"]) {
    addEventListener(type, stopCountdown, { passive: true });
  }
  find.onfocus = boards.onfocus = stopCountdown;
  people.onscroll = () => people.scrollTop > 0 && stopCountdown();
}

/** @param {View | undefined} view */
export function drawLobby(view) {
  shown = view?.lobby ?? undefined;
  isCountingDown = Boolean(shown && view?.countdown);
  byId("lobby").hidden = !shown;
  document.body.classList.toggle("lobby", Boolean(shown));
  if (!shown) {
    find.value = "";
    people.replaceChildren();
    return;
  }
  setText("summary", shown.summary);
  drawRows(byId("tournaments"), shown.tournaments);
  drawBoards(shown.board);
  drawButton(byId("anyone"), shown.anyone.buttons[0]);
  drawRow(byId("ai"), shown.ai);
  drawPeople();
}

/** While someone aims at the list, a player who has gone leaves a gap, so that no line moves. */
function drawPeople() {
  if (!shown) return;
  const rows = [...shown.people];
  isSearching &&= isAiming();
  if (isAiming() && !isSearching) {
    [...people.children].map(labelOf).forEach((label, index) => {
      const isGone = !rows.some((row) => row.label === label);
      if (isGone) rows.splice(index, 0, { label, detail: "has gone", buttons: NO_BUTTONS });
    });
  }
  drawRows(people, rows);
  rows.forEach((row, index) => {
    people.children[index].classList.toggle("unused", row.buttons === NO_BUTTONS);
  });
}

/** @param {Row} board */
function drawBoards({ detail: chosen, buttons }) {
  const names = buttons.map((button) => button.description);
  // A link can ask for a board that the lobby does not offer.
  if (!names.includes(chosen)) names.push(chosen);
  // A list that is open would close if it were made again.
  if (String([...boards.options].map((option) => option.value)) !== String(names)) {
    boards.replaceChildren(...names.map((name) => new Option(name)));
  }
  if (boards.value !== chosen) boards.value = chosen;
}

/** @param {Row | null | undefined} challenge */
export function drawChallenge(challenge) {
  const banner = byId("challenge");
  document.body.classList.toggle("challenged", Boolean(challenge));
  if (!challenge) return banner.replaceChildren();
  drawRow(banner, challenge);
  banner.querySelector("button")?.classList.add("primary");
  shrinkToFit([/** @type {HTMLElement} */ (banner.firstElementChild)]);
}
