// Remembers players: this tab's for a reload, and every tab's for when one is closed.

import { attempt } from "./dom.js";

/**
 * @typedef {object} Player
 * @property {number[]} key
 * @property {string} name As it was typed.
 * @property {string} vs
 * @property {string} room
 * @property {number} size
 * @property {string} level
 * @property {string} password
 * @property {number | null} lastMatch
 * @property {object} [resume] What the player has chosen in the lobby, in place of those options.
 * @property {string} [givenName] As the server spells it.
 * @property {boolean} [sawResult] The page has shown how the last match ended.
 * @property {boolean} [sawTable] The page has shown a tournament's final table.
 * @property {boolean} [hasLeft] The key is kept, because the server may still hold an entry for it.
 * @property {boolean} [mustQuit] The player has left, but the server has not heard it yet.
 */

const PREFIX = "ttt.seat.";
const THIS_TAB = "ttt.player";
const CARRIED = "#seat=";
const KEEP_MS = 4 * 60 * 60 * 1000;
const TIME_TO_ANSWER_MS = 250;

/** @type {Player | undefined} */
let mine;

// Web Locks would be simpler, but need a secure context. Old or strict browsers have no channel.
const tabs = attempt(() => new BroadcastChannel("ttt"));
tabs?.addEventListener("message", ({ data }) => {
  if (data === "who" && mine) tabs.postMessage(idOf(mine));
});

/** @param {Player} player */
const idOf = (player) => PREFIX + player.key.join(".");

export function newKey() {
  return [...crypto.getRandomValues(new Uint8Array(16))];
}

/** @param {Player} player */
export function save(player) {
  // The password is not left behind for the machine's next user.
  const saved = { ...player, password: "", savedAt: Date.now() };
  attempt(() => localStorage.setItem(idOf(player), JSON.stringify(saved)));
}

/** @param {Player} player */
export function useInThisTab(player) {
  mine = player;
  attempt(() => sessionStorage.setItem(THIS_TAB, JSON.stringify(player)));
  save(player);
}

export function leaveThisTab() {
  attempt(() => sessionStorage.removeItem(THIS_TAB));
  mine = undefined;
}

/**
 * The secure page has another address, so it cannot read this one's storage. The seat goes along
 * after the `#`, which survives the redirect and is never sent to a server.
 * @param {Player} player
 */
export function reloadWith(player) {
  const seat = encodeURIComponent(JSON.stringify({ ...player, password: "" }));
  history.replaceState(null, "", CARRIED + seat);
  location.reload();
}

/** How the browser came to this page, such as "navigate" or "reload". */
export function arrivalType() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  return arrival?.type;
}

/** @returns {Player | undefined} The player whom `reloadWith` has brought here. */
export function takeCarried() {
  if (!location.hash.startsWith(CARRIED)) return undefined;
  const seat = location.hash.slice(CARRIED.length);
  history.replaceState(null, "", location.pathname + location.search);
  const player = attempt(() => JSON.parse(decodeURIComponent(seat)));
  // A link from someone else must not choose this player's key.
  return arrivalType() === "reload" ? player : undefined;
}

/**
 * The remembered players whom no open tab is playing, latest first. A duplicated tab has a copy of
 * the original's storage, so even this tab's own must be asked about.
 * @returns {Promise<{thisTab?: Player, others: Player[]}>}
 */
export async function unattended() {
  /** @type {Player | undefined} */
  const thisTab = attempt(() => JSON.parse(sessionStorage.getItem(THIS_TAB) ?? ""));
  const others = attempt(savedPlayers) ?? [];
  const taken = new Set();
  if (tabs && (thisTab || others.length > 0)) {
    /** @param {MessageEvent} event */
    const note = (event) => taken.add(event.data);
    tabs.addEventListener("message", note);
    tabs.postMessage("who");
    await new Promise((resolve) => setTimeout(resolve, TIME_TO_ANSWER_MS));
    tabs.removeEventListener("message", note);
  }
  /** @param {Player} player */
  const isFree = (player) => !taken.has(idOf(player));
  return {
    thisTab: thisTab && isFree(thisTab) ? thisTab : undefined,
    others: others.filter(isFree),
  };
}

/** @returns {Player[]} */
function savedPlayers() {
  const players = [];
  for (const id of Object.keys(localStorage).filter((id) => id.startsWith(PREFIX))) {
    const saved = attempt(() => JSON.parse(localStorage[id]));
    if (Date.now() - saved?.savedAt < KEEP_MS) players.push(saved);
    else localStorage.removeItem(id);
  }
  return players.sort((a, b) => b.savedAt - a.savedAt);
}
