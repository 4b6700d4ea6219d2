// The projector's page.

import { drawBoard } from "./board.js";
import { attempt, byId, clock, make, markLabel, setText, standingsTable } from "./dom.js";
import { Link } from "./link.js";

/** @import { Match, Table, Wall } from "./types.js" */

/** The password is kept for this tab only, so that a reload does not ask for it again. */
const SAVED_PASSWORD = "ttt.wall";
const ROWS_A_COLUMN = 15;

const matches = byId("matches");
const password = /** @type {HTMLInputElement} */ (byId("password"));

/** @param {string} word */
function connect(word) {
  byId("form").hidden = true;
  new Link("wall/socket", {
    firstMessages: () => [{ password: word }],
    receive(message) {
      attempt(() => sessionStorage.setItem(SAVED_PASSWORD, word));
      if (message.type === "wall") draw(message);
    },
    lost: (why) => setText("status", `Reconnecting: ${why}.`),
    dismissed({ text, field }) {
      const needsFirstPassword = field === "password" && !word;
      setText("status", needsFirstPassword ? "This server needs its password." : `Sorry, ${text}.`);
      if (field !== "password") return;
      byId("room").hidden = true;
      byId("form").hidden = false;
      password.focus();
    },
  });
}

/** @param {Wall} wall */
function draw(wall) {
  byId("room").hidden = false;
  setText("status", "");
  setText("summary", wall.summary);
  drawInvitation(wall);
  matches.hidden = wall.table !== null;
  byId("final").hidden = wall.table === null;
  if (wall.table) drawFinalTable(wall.table);
  else if (wall.boards.length === 0) matches.replaceChildren(make("p", "", wall.whenEmpty));
  else matches.replaceChildren(...wall.boards.map((it) => (it ? tile(it) : make("div", ""))));
  const side = byId("lists");
  side.replaceChildren(...lists(wall));
  // One result fewer looks better than half of one.
  const results = [...side.querySelectorAll("p.name")];
  while (results.length > 1 && side.scrollHeight > side.clientHeight) results.pop()?.remove();
  fit();
}

/** @param {Wall} wall */
function drawInvitation(wall) {
  setText("url", wall.url.replace(/\/$/, ""));
  setText("command", wall.command + (wall.needsPassword ? " --password …" : ""));
  byId("needs-password").hidden = !wall.needsPassword;
  byId("get").hidden = wall.getUrl === null;
  setText("get-url", wall.getUrl ?? "");
  // The address is part of the picture's name, so that a new address loads a new picture.
  const picture = `qr.svg${wall.query || "?"}&of=${encodeURIComponent(wall.url)}`;
  if (byId("qr").getAttribute("src") !== picture) byId("qr").setAttribute("src", picture);
}

/** @param {Match} match */
function tile(match) {
  const [x, o] = match.seats.map((seat) => {
    const name = make("div", "name", markLabel(seat.mark), ` ${seat.name}`);
    name.classList.toggle("away", seat.isAway);
    name.classList.toggle("to-move", seat.mark === match.turn);
    name.classList.toggle("winner", seat.mark === match.winner);
    return name;
  });
  const board = make("div", "board");
  drawBoard(board, match, "span");
  return make("figure", "", board, make("figcaption", "", x, o));
}

/** @param {Table} table */
function drawFinalTable({ room, rows }) {
  const area = byId("final");
  const half = Math.ceil(rows.length / 2);
  const columns = rows.length > ROWS_A_COLUMN ? [rows.slice(0, half), rows.slice(half)] : [rows];
  area.replaceChildren(
    make("h2", "", `Final table of ${room}`),
    ...columns.map((it) => standingsTable(it)),
  );
  area.classList.toggle("crowded", columns.length > 1);
  area.style.setProperty("--columns", String(columns.length));
  // Long names wrap, so the largest text that fits is found by trying.
  for (let size = 2.4; size > 0.5; size -= 0.1) {
    area.style.setProperty("--text", `${size}rem`);
    if (area.scrollHeight <= area.clientHeight) break;
  }
}

/** @param {Wall} wall */
function lists(wall) {
  /** @type {(title: (Node | string)[], ...content: Node[]) => HTMLElement} */
  const section = (title, ...content) => make("section", "", make("h2", "", ...title), ...content);
  const sections = wall.tournaments.map(({ phase, entrants, arenaMs, table }) => {
    const room = make("strong", "", table.room);
    if (phase === "open")
      return section(["Enter the room ", room], make("p", "", `${entrants} entered`));
    const title = phase === "finished" ? "Final table of " : "Tournament ";
    const timeLeft = arenaMs === null ? "" : `, ${clock(arenaMs)} left`;
    return section([title, room, timeLeft], standingsTable(table.rows));
  });
  if (wall.allWaiting > 0) {
    const more = wall.allWaiting - wall.waiting.length;
    const names = wall.waiting.join(", ") + (more > 0 ? ` and ${more} more` : "");
    sections.push(section(["Waiting"], make("p", "names", names)));
  }
  if (wall.results.length > 0) {
    const results = wall.results.map((result) => make("p", "name", result));
    sections.push(section(["Latest results"], ...results));
  }
  return sections;
}

/** Chooses the number of columns that makes the boards largest. */
function fit() {
  if (matches.hidden) return;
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
    row: `${best.tile + caption}px`,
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
byId("too-old").remove();
connect(attempt(() => sessionStorage.getItem(SAVED_PASSWORD)) ?? "");
