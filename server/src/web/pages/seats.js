// Remembers seats: this tab's for a reload, and every tab's for when one is closed.

/**
 * @typedef {object} Player
 * @property {number[]} key
 * @property {string} name
 * @property {string} vs
 * @property {string} room
 * @property {number} size
 * @property {string} level
 * @property {number | null} lastMatch
 * @property {string} password
 */

const PREFIX = "ttt.seat.";
const THIS_TAB = "ttt.player";
const KEEP_MS = 4 * 60 * 60 * 1000;
const ROLL_CALL_MS = 250;

/** @type {Player | undefined} */
let mine;

// Web Locks would be simpler, but need a secure context.
const tabs = new BroadcastChannel("ttt");
tabs.addEventListener(
  "message",
  ({ data }) => data === "who" && mine && tabs.postMessage(idOf(mine)),
);

/** @param {Player} player */
const idOf = (player) => PREFIX + player.key.join(".");

/**
 * Storage that is blocked or full costs only resuming.
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function newKey() {
  return [...crypto.getRandomValues(new Uint8Array(16))];
}

/** @param {Player} player */
export function remember(player) {
  mine = player;
  attempt(() => sessionStorage.setItem(THIS_TAB, JSON.stringify(player)));
  // The password is not left behind for the machine's next user.
  const saved = { ...player, password: "", savedAt: Date.now() };
  attempt(() => localStorage.setItem(idOf(player), JSON.stringify(saved)));
}

/** @param {boolean} mayReturn Whether to go on offering this seat to other tabs. */
export function release(mayReturn) {
  attempt(() => sessionStorage.removeItem(THIS_TAB));
  attempt(() => mine && !mayReturn && localStorage.removeItem(idOf(mine)));
  mine = undefined;
}

/**
 * The remembered players whom no open tab is playing. A duplicated tab has a copy of the
 * original's storage, so even this tab's own must be asked about.
 * @returns {Promise<{thisTab?: Player, others: Player[]}>}
 */
export async function unattended() {
  /** @type {Player | undefined} */
  const thisTab = attempt(() => JSON.parse(sessionStorage.getItem(THIS_TAB) ?? ""));
  const others = attempt(savedPlayers) ?? [];
  const taken = new Set();
  if (thisTab || others.length > 0) {
    const listening = AbortSignal.timeout(ROLL_CALL_MS);
    tabs.addEventListener("message", ({ data }) => taken.add(data), { signal: listening });
    tabs.postMessage("who");
    await new Promise((resolve) => listening.addEventListener("abort", resolve));
  }
  /** @param {Player} player */
  const free = (player) => !taken.has(idOf(player));
  return { thisTab: thisTab && free(thisTab) ? thisTab : undefined, others: others.filter(free) };
}

/** @returns {Player[]} */
function savedPlayers() {
  const ids = Object.keys(localStorage).filter((id) => id.startsWith(PREFIX));
  return ids.flatMap((id) => {
    const saved = attempt(() => JSON.parse(localStorage[id]));
    if (Date.now() - saved?.savedAt < KEEP_MS) return [saved];
    localStorage.removeItem(id);
    return [];
  });
}
