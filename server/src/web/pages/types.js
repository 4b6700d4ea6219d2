// The JSON that the server sends, as made in ../view.rs. Only the type checker reads this file.

/** @typedef {"X" | "O"} Mark */

/**
 * @typedef {object} Seat
 * @property {Mark} mark
 * @property {string} name
 * @property {boolean} program
 * @property {number} wins
 * @property {number | null} heldMs While the player is away, how long the seat is held.
 */

/**
 * @typedef {object} Match
 * @property {number} id
 * @property {number} ply
 * @property {number} size
 * @property {number} win
 * @property {string} cells An X, an O or a dot for each square, in reading order.
 * @property {number | null} last An index into cells, as are those of the winning line.
 * @property {number[]} line
 * @property {Mark | null} you
 * @property {Mark | null} turn
 * @property {Seat[]} seats
 * @property {number} ties
 * @property {number | null} clockMs
 * @property {string | null} explanation
 * @property {string | null} result
 * @property {Mark | null} winner
 * @property {boolean} tournament
 */

/** @typedef {{rank: number, name: string, points: number, wins: number, ties: number, losses: number}} Standing */

/**
 * @typedef {object} Wall
 * @property {"wall"} type
 * @property {string} command
 * @property {string} url
 * @property {Match[]} matches
 * @property {number} live
 * @property {number} page
 * @property {number} pages
 * @property {string[]} waiting
 * @property {number} allWaiting
 * @property {string[]} results
 * @property {{room: string, phase: "open" | "running" | "finished", entrants: number, standings: Standing[]}[]} tournaments
 */

/**
 * @typedef {Wall
 *   | {type: "ping" | "rematch"}
 *   | {type: "welcome", name: string}
 *   | {type: "waiting", whom: string, aiInMs: number | null}
 *   | {type: "match", match: Match}
 *   | {type: "refused" | "notice", text: string}
 *   | {type: "goodbye", redial: boolean, text: string}
 *   | {type: "entrants", room: string, names: string[]}
 *   | {type: "rank", standing: Standing, of: number}
 *   | {type: "table", room: string, standings: Standing[]}} Message
 */

export {};
