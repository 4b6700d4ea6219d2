// A knockout's bracket on the wall. Its last four rounds are a tree. Earlier rounds are too tall for
// that, so they have pages of their own, in columns.

import { byId, make, setText, shrinkToFit } from "./dom.js";
import { enlarge } from "./enlarged.js";

/** @import { Bracket, Pairing, Round } from "./types.js" */

/** With more than these, the names could not be read from the back of a room. */
const PAIRINGS_A_COLUMN = 8;
const COLUMNS_A_PAGE = 4;
/** A page that someone has turned to stays for this long. */
const CHOICE_MS = 60_000;

/** @type {Bracket | undefined} */
let latest;
/** What is on the screen, so that it is drawn again only when it changes. */
let drawn = "";
let page = 0;
let chosenUntil = 0;

/**
 * @param {Bracket} bracket
 * @param {boolean} isHeld Its page must not turn by itself.
 */
export function drawBracket(bracket, isHeld) {
  latest = bracket;
  const pages = pagesOf(bracket.rounds);
  const isOpen = (/** @type {Round} */ column) => column.pairings.some((pairing) => pairing.isOpen);
  // By itself it shows the earliest page on which a game is still to be played.
  const current = pages.findIndex((columns) => columns.some(isOpen));
  const stays = (isHeld && drawn !== "") || performance.now() < chosenUntil;
  if (!stays || page >= pages.length) {
    page = current >= 0 ? current : pages.length - 1;
  }
  setText("bracket-title", bracket.title);
  byId("bracket").classList.toggle("won", bracket.hasChampion);
  byId("earlier").hidden = byId("later").hidden = pages.length === 1;
  byId("earlier").classList.toggle("covered", page === 0);
  byId("later").classList.toggle("covered", page === pages.length - 1);
  shrinkToFit([byId("bracket-title")]);

  const area = byId("rounds");
  const { width, height } = area.getBoundingClientRect();
  const columns = pages[page];
  const wanted = JSON.stringify([columns, width, height]);
  if (wanted === drawn) return;
  drawn = wanted;
  const isTree = page === pages.length - 1;
  const rows = isTree ? columns[0].pairings.length : PAIRINGS_A_COLUMN;
  area.classList.toggle("tree", isTree);
  area.replaceChildren(...columns.map(drawColumn));
  // A pairing is a little over three lines high, and a name needs about ten times its height.
  const size = Math.min(height / (rows + 0.4) / 3.3, width / columns.length / 10);
  area.style.setProperty("--text", `min(${size}px, 2.6rem)`);
  shrinkToFit([.../** @type {NodeListOf<HTMLElement>} */ (area.querySelectorAll("span, small"))]);
}

export function clearBracket() {
  drawn = "";
  setText("bracket-title", "");
  byId("rounds").replaceChildren();
}

/**
 * @param {Round[]} rounds
 * @returns {Round[][]} Each page's columns.
 */
function pagesOf(rounds) {
  const columns = [];
  for (const { title, pairings } of rounds.slice(0, -COLUMNS_A_PAGE)) {
    // An entrant with a bye is seen in the next round.
    const played = pairings.filter((pairing) => pairing.by !== "bye");
    for (const part of inGroups(played, PAIRINGS_A_COLUMN)) columns.push({ title, pairings: part });
  }
  return [...inGroups(columns, COLUMNS_A_PAGE), rounds.slice(-COLUMNS_A_PAGE)];
}

/** @type {<T>(items: T[], size: number) => T[][]} */
function inGroups(items, size) {
  const groups = [];
  for (let start = 0; start < items.length; start += size)
    groups.push(items.slice(start, start + size));
  return groups;
}

/** @param {Round} round */
function drawColumn({ title, pairings }) {
  const cells = pairings.map((pairing) => make("div", "", drawPairing(pairing)));
  return make("div", "round", make("h3", "", title), make("div", "cells", ...cells));
}

/** @param {Pairing} pairing */
function drawPairing({ a, b, winner, by, points, note, games }) {
  const sides = [a, b].map((name, index) => {
    const state = by && name ? (name === winner ? "on" : "out") : "";
    return make("div", state, make("span", "", name ?? ""), make("b", "", points[index]));
  });
  const card = make(
    games.length > 0 ? "button" : "div",
    "pairing",
    ...sides,
    make("small", "", note),
  );
  if (games.length > 0) card.onclick = () => enlarge(games[games.length - 1]);
  return card;
}

/** @param {number} by */
function turnPage(by) {
  page += by;
  chosenUntil = performance.now() + CHOICE_MS;
  if (latest) drawBracket(latest, true);
}

byId("earlier").onclick = () => turnPage(-1);
byId("later").onclick = () => turnPage(1);
