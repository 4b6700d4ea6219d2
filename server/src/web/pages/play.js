// The player's page. It shows the form, then a session, and then the form again.

import { INPUT_PAUSE_MS } from "./aim.js";
import { listenForSteps, makePlayable } from "./board.js";
import { byId } from "./dom.js";
import { hideForm, resetForm, showForm } from "./form.js";
import { listenForChoices } from "./lobby.js";
import { clearScreen, showQuestion, showStatus } from "./screen.js";
import { arrivalType, leaveThisTab, save, takeCarried, unattended } from "./seats.js";
import { Session, quit } from "./session.js";
import { listenForWork } from "./work.js";

/** @import { Player } from "./seats.js" */

/** @type {Session | undefined} */
let session;
/** @type {Promise<void>[]} */
let unsentQuits = [];
/** @type {Player[]} Those of this page, for when the browser stores nothing. */
const played = [];
let mayJoin = true;

/** @param {Player} player */
async function join(player) {
  if (!mayJoin) return;
  mayJoin = false;
  hideForm();
  // The old game must be resigned first, or this join would resume it.
  showStatus(unsentQuits.length > 0 ? "Reconnecting…" : "Connecting…", "");
  await Promise.all(unsentQuits);
  unsentQuits = [];
  byId("leave").hidden = false;
  session = new Session(player, ({ text, field }) => {
    if (session?.screen.view) save({ ...player, resume: undefined, hasLeft: field !== "password" });
    returnToForm(`Sorry, ${text}.`, field);
  });
}

/**
 * @param {string} why
 * @param {string | null} atFault
 */
async function returnToForm(why, atFault) {
  if (!session) return;
  const { player, screen } = session;
  session.stopDrawing();
  session = undefined;
  if (screen.view) played.unshift({ ...player, hasLeft: true });
  leaveThisTab();
  clearScreen();
  showQuestion(false);
  showStatus("", why);
  // After a mistake in one field, the others stay as they were typed.
  if (!atFault) resetForm(player.name);
  // The form waits, so that the second half of a double click finds nothing there.
  const pause = new Promise((resolve) => setTimeout(resolve, INPUT_PAUSE_MS));
  const [{ others }] = await Promise.all([unattended(), pause]);
  mayJoin = true;
  showForm([...others, ...played], atFault, join);
}

/** The button at the top leads from a game to the lobby, and from there to the form. */
function leave() {
  if (!session) return;
  const { view, offline } = session.screen;
  if (view?.wayOut && !offline) return session.link.send({ type: "choose", choice: view.wayOut });
  if (session.screen.view) unsentQuits.push(quit(session.player, session.link));
  else session.link.close();
  returnToForm("", null);
}

function stay() {
  showQuestion(false);
  session?.settle();
  byId("leave").focus();
}

/** A link with options is a wish for a new game, unless one is under way or this is a reload. */
function followsLink() {
  return location.search !== "" && arrivalType() === "navigate";
}

async function start() {
  byId("too-old").remove();
  const carried = takeCarried();
  if (carried) {
    save(carried);
    resetForm(carried.name);
    return join(carried);
  }
  const { thisTab, others } = await unattended();
  unsentQuits = others.filter((player) => player.mustQuit).map((player) => quit(player));
  resetForm(thisTab?.name ?? "");
  if (thisTab && !(thisTab.sawResult && followsLink())) return join(thisTab);
  leaveThisTab();
  showForm(others, null, join);
}

makePlayable(byId("board"), (index, byTouch) => session?.chooseSquare(index, byTouch));
listenForSteps((by) => session?.step(by) ?? false);
byId("again").onclick = () => session?.playAgain();
listenForChoices((choice) => session?.choose(choice));
listenForWork((choice) => session?.choose(choice));
byId("leave").onclick = () => {
  if (session?.screen.view?.isPlaying) {
    showQuestion(true);
    byId("stay").focus();
  } else if (!session?.screen.isSettling) {
    leave();
  }
};
byId("stay").onclick = stay;
byId("resign").onclick = leave;
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && byId("confirm").hasAttribute("open")) stay();
  // A key that is held down must not play one move after another.
  if (event.repeat && event.key === "Enter") event.preventDefault();
});
start();
