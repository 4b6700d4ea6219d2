// The projector's page.

import { drawBoard } from "./board.js";
import { byId, make, markLabel, standingsTable } from "./dom.js";
import { Link } from "./link.js";

/** @import { Match, Wall } from "./types.js" */

const matches = byId("matches");
const password = /** @type {HTMLInputElement} */ (byId("password"));

/** @param {string} word */
function connect(word) {
  byId("form").hidden = true;
  new Link("/wall/socket", {
    hello: () => ({ password: word }),
    hear: (message) => message.type === "wall" && draw(message),
    lost: (why) => (byId("status").textContent = `Reconnecting: ${why}.`),
    dismissed(why) {
      byId("room").hidden = true;
      byId("form").hidden = false;
      byId("status").textContent = word ? `Sorry, ${why}.` : "This server needs its password.";
      password.focus();
    },
  });
}

/** @param {Wall} wall */
function draw(wall) {
  byId("room").hidden = false;
  byId("status").textContent = "";
  byId("url").textContent = wall.url.replace(/\/$/, "");
  byId("command").textContent = wall.command;
  const paging = wall.pages > 1 ? `, page ${wall.page} of ${wall.pages}` : "";
  byId("summary").textContent = `${wall.live} live ${wall.live === 1 ? "game" : "games"}${paging}`;
  // By name, a pair keeps its place from one game to the next.
  wall.matches.sort((a, b) => a.seats[0].name.localeCompare(b.seats[0].name));
  matches.replaceChildren(...wall.matches.map(tile));
  byId("lists").replaceChildren(...lists(wall));
  // Better a result fewer than half of one.
  const results = [...byId("lists").querySelectorAll("p.name")];
  while (results.length > 1 && byId("lists").scrollHeight > byId("lists").clientHeight)
    results.pop()?.remove();
  fit();
}

/** @param {Match} match */
function tile(match) {
  const [x, o] = match.seats.map((seat) => {
    const state = seat.heldMs !== null ? "away" : seat.mark === match.turn ? "to-move" : "";
    return make("div", `name ${state}`, markLabel(seat.mark), ` ${seat.name}`);
  });
  const board = make("div", "board");
  drawBoard(board, match, "span");
  return make("figure", "", board, make("figcaption", "", x, o));
}

/** @param {Wall} wall */
function lists(wall) {
  /** @type {(title: (Node | string)[], ...content: Node[]) => HTMLElement} */
  const section = (title, ...content) => make("section", "", make("h2", "", ...title), ...content);
  const sections = wall.tournaments.map(({ room, phase, entrants, standings }) => {
    const title = { open: "Enter the room ", running: "Tournament ", finished: "Final table of " }[
      phase
    ];
    const content =
      phase === "open" ? make("p", "", `${entrants} entered`) : standingsTable(standings);
    return section([title, make("strong", "", room)], content);
  });
  if (wall.allWaiting > 0) {
    const more = wall.allWaiting - wall.waiting.length;
    sections.push(
      section(
        ["Waiting"],
        make("p", "", wall.waiting.join(", "), more > 0 ? ` and ${more} more` : ""),
      ),
    );
  }
  if (wall.results.length > 0) {
    sections.push(
      section(["Latest results"], ...wall.results.map((result) => make("p", "name", result))),
    );
  }
  return sections;
}

/** Chooses the number of columns that makes the boards largest. */
function fit() {
  const count = Math.max(1, matches.children.length);
  const { width, height } = matches.getBoundingClientRect();
  const text = height / Math.min(46, 12 + 5.5 * Math.sqrt(count));
  const [gap, caption] = [text * 0.5, text * 2.5];
  let best = { columns: 1, tile: 0 };
  for (let columns = 1; columns <= count; columns++) {
    const tile = Math.min(
      width / columns - 2 * gap,
      height / Math.ceil(count / columns) - caption - gap,
    );
    if (tile > best.tile) best = { columns, tile };
  }
  const sizes = {
    columns: best.columns,
    tile: `${best.tile}px`,
    text: `${text}px`,
    gap: `${gap}px`,
  };
  for (const [name, value] of Object.entries(sizes))
    matches.style.setProperty(`--${name}`, String(value));
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  connect(password.value);
  password.value = "";
};
addEventListener("resize", fit);
connect("");
