// The form with which a player joins.

import { byId, make, setText } from "./dom.js";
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

/** Whether the player, or the link that they followed, has said whom they want to play. */
let hasChosenOpponent = false;

/**
 * Starts the form again, with only what the page's address asks for.
 * @param {string} name For an address that has none.
 */
export function resetForm(name) {
  const link = new URLSearchParams(location.search);
  field("name").value = link.get("name") ?? name;
  field("password").value = "";
  field("room").value = link.get("room") ?? "";
  choose("vs", link.get("vs")?.toLowerCase(), "anyone");
  choose("size", link.get("size"), "3");
  choose("level", link.get("level"), "Random");
  hasChosenOpponent = link.has("vs") || link.has("room");
  showChosen();
}

/** @type {(name: string, value: string | null | undefined, usual: string) => void} */
function choose(name, value, usual) {
  field(name).value = value ?? usual;
  // A list that does not have the value is left with none.
  field(name).value ||= usual;
}

/** The choices are folded away, so their link names each one that is not the usual. */
function showChosen() {
  const chosen = [];
  const room = field("room").value.trim();
  if (room) chosen.push(`room ${room}`);
  else if (field("vs").value === "human") chosen.push("another person");
  else if (field("vs").value === "ai") chosen.push("the AI");
  const size = field("size").value;
  if (size !== "3") chosen.push(`${size} × ${size}`);
  if (field("level").value !== "Random") chosen.push(field("level").value.toLowerCase());
  setText("chosen", chosen.length > 0 ? `: ${chosen.join(", ")}` : "");
}

// A room and an opponent exclude each other, so the later choice holds.
byId("choices").oninput = ({ target }) => {
  if (target === field("vs")) field("room").value = "";
  if (target === field("room")) field("vs").value = "anyone";
  hasChosenOpponent ||= target === field("vs") || target === field("room");
  showChosen();
};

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
  if (atFault && byId("choices").contains(field(atFault))) byId("choices").setAttribute("open", "");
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
  // Someone who only types their name to get back to a game has no wish to leave its room.
  const room = missedResult && !hasChosenOpponent ? same.room : typed("room", MAX_NAME_SENT);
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
