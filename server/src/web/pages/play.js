// The player's page: the form, and then the link to the server.

import { locate, makePlayable, squaresOf } from "./board.js";
import { byId, make } from "./dom.js";
import { Game, showStatus } from "./game.js";
import { Link } from "./link.js";
import { newKey, release, remember, unattended } from "./seats.js";

/** @import { Player } from "./seats.js" */

const TICK_MS = 250;

const form = /** @type {HTMLFormElement} */ (byId("form"));
const confirmation = /** @type {HTMLDialogElement} */ (byId("confirm"));
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @type {{player: Player, game: Game, link: Link, ticker: number} | undefined} */
let session;

/** @param {Player} player */
function join(player) {
  if (session) return;
  const game = new Game();
  let redial = false;
  const link = new Link("/socket", {
    hello: () => ({ type: "join", ...player, redial }),
    hear(message) {
      redial = true;
      if (message.type === "match") player.lastMatch = message.match.id;
      if (message.type === "waiting") player.lastMatch = null;
      remember(player);
      game.hear(message);
      draw(game);
    },
    lost(why) {
      game.lose(why);
      draw(game);
    },
    dismissed: (why) => end(`Sorry, ${why}.`, Boolean(game.match) || game.inTournament),
  });
  session = { player, game, link, ticker: setInterval(() => draw(game), TICK_MS) };
  form.hidden = true;
  byId("leave").hidden = false;
  draw(game);
}

/** @param {Game} game */
function draw(game) {
  const [board, again] = [byId("board"), byId("again")];
  const [hadBoard, hadAgain] = [!board.hidden, !again.hidden];
  game.draw();
  // Focus follows the game, so that the keyboard alone can play it.
  if (!again.hidden && !hadAgain) again.focus();
  if (!board.hidden && (!hadBoard || (hadAgain && again.hidden))) {
    squaresOf(board)
      .find((square) => square.tabIndex === 0)
      ?.focus({ preventScroll: true });
  }
  if (!game.isLive) confirmation.close();
}

/**
 * @param {string} why
 * @param {boolean} mayReturn
 */
async function end(why, mayReturn) {
  if (!session) return;
  const { player, link, ticker } = session;
  session = undefined;
  link.close();
  clearInterval(ticker);
  release(mayReturn);
  confirmation.close();
  for (const id of ["leave", "seats", "board", "again", "tournament"]) byId(id).hidden = true;
  for (const id of ["score", "countdown"]) byId(id).textContent = "";
  fill(Object.entries(player));
  showForm((await unattended()).others);
  showStatus("", why);
}

function leave() {
  session?.link.send({ type: "quit" });
  // An entrant stays entered, and needs the same key to come back.
  end("", Boolean(session?.game.inTournament));
}

/** @param {Iterable<[string, unknown]>} values */
function fill(values) {
  for (const [name, value] of values) {
    if (["name", "room", "vs", "size", "level"].includes(name)) field(name).value = String(value);
  }
  field("vs").value ||= "anyone";
  field("size").value ||= "3";
  field("level").value ||= "Random";
}

/** @param {Player[]} players Those whose tabs were closed. */
function showForm(players) {
  const offers = players.map((player) => {
    const offer = make("button", "", `Continue as ${player.name}`);
    offer.setAttribute("type", "button");
    offer.onclick = () => join({ ...player, password: field("password").value });
    return offer;
  });
  byId("offers").replaceChildren(...offers);
  form.onsubmit = (event) => {
    event.preventDefault();
    const [name, vs, room, size, level, password] = [
      "name",
      "vs",
      "room",
      "size",
      "level",
      "password",
    ].map((it) => field(it).value);
    // Typing the name of a closed tab's player means that player.
    const same = players.find((it) => it.name.trim().toLowerCase() === name.trim().toLowerCase());
    join({
      key: same?.key ?? newKey(),
      name,
      vs,
      room,
      size: Number(size),
      level,
      password,
      lastMatch: null,
    });
  };
  form.hidden = false;
  field("name").focus();
}

makePlayable(byId("board"), (index) => {
  const match = session?.game.match;
  if (!session?.game.canAct || !match?.turn) return;
  session.game.awaitAnswer();
  session.link.send({ type: "move", id: match.id, ply: match.ply, ...locate(index, match.size) });
});

byId("again").onclick = () => {
  if (!session?.game.canAct) return;
  session.game.awaitAnswer();
  session.player.lastMatch = null;
  session.link.send({ type: "again" });
};
byId("leave").onclick = () => (session?.game.isLive ? confirmation.showModal() : leave());
byId("stay").onclick = () => confirmation.close();
byId("resign").onclick = leave;

for (let size = 3; size <= 15; size++)
  field("size").append(new Option(`${size} × ${size}`, String(size)));
fill(
  [...new URLSearchParams(location.search)].map(([name, value]) => [
    name,
    name === "vs" ? value.toLowerCase() : value,
  ]),
);
const { thisTab, others } = await unattended();
if (thisTab) join(thisTab);
else showForm(others);
