// The form with which a player joins.

import { byId, make } from "./dom.js";
import { newKey } from "./seats.js";

/** @import { Player } from "./seats.js" */

/** Longer text is cut, so that it gets the field's own error and not that of a long message. */
const MAX_NAME_SENT = 40;
const MAX_PASSWORD_SENT = 101;

const form = /** @type {HTMLFormElement} */ (byId("form"));

/** @param {string} name */
export const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

for (let size = 3; size <= 15; size++) {
  field("size").append(new Option(`${size} × ${size}`, String(size)));
}

/** @param {Iterable<[string, unknown]>} values */
export function fill(values) {
  for (const [name, value] of values) {
    if (["name", "room", "size", "level"].includes(name)) field(name).value = String(value);
    if (name === "vs") field(name).value = String(value).toLowerCase();
  }
  field("vs").value ||= "anyone";
  field("size").value ||= "3";
  field("level").value ||= "Random";
}

export function hideForm() {
  form.hidden = true;
}

/**
 * @param {Player[]} known Those who have played in this browser, and have no tab now.
 * @param {string | null} atFault The field that the last error was about.
 * @param {(player: Player) => void} join
 */
export function showForm(known, atFault, join) {
  const offers = known
    .filter((player) => !player.hasLeft)
    .map((player) => {
      const offer = make("button", "", `Continue as ${player.givenName ?? player.name}`);
      offer.setAttribute("type", "button");
      offer.onclick = () => join({ ...player, password: typed("password", MAX_PASSWORD_SENT) });
      return offer;
    });
  byId("offers").replaceChildren(...offers);
  form.onsubmit = (event) => {
    event.preventDefault();
    join(readPlayer(known));
  };
  if (atFault === "password") byId("password-field").hidden = false;
  for (const name of ["name", "password", "room", "size", "level"]) {
    field(name).setAttribute("aria-invalid", String(name === atFault));
  }
  form.hidden = false;
  field(atFault ?? "name").focus();
}

/** @type {(name: string, most: number) => string} */
const typed = (name, most) => [...field(name).value.trim().normalize()].slice(0, most).join("");

/** @param {string} [name] */
const folded = (name) => name?.trim().normalize("NFKC").toLowerCase();

/**
 * Typing the name of a known player means that player.
 * @param {Player[]} known
 * @returns {Player}
 */
function readPlayer(known) {
  const name = typed("name", MAX_NAME_SENT);
  const same = known.find((one) => [one.name, one.givenName].map(folded).includes(folded(name)));
  const isComingBack = same && !same.hasLeft;
  const missedResult = isComingBack && !same.sawResult;
  // A new tab's form is empty, which is no wish to leave the room.
  const room = typed("room", MAX_NAME_SENT) || (isComingBack ? same.room : "");
  return {
    key: same?.key ?? newKey(),
    name,
    vs: field("vs").value,
    room,
    size: Number(field("size").value),
    level: field("level").value,
    password: typed("password", MAX_PASSWORD_SENT),
    lastMatch: missedResult ? same.lastMatch : null,
  };
}
