// The JSON that the server sends, as made in ../to_page.rs. Only the type checker reads this file.

/** @typedef {"X" | "O"} Mark */
/** @typedef {{mark: Mark, name: string, isProgram: boolean, isAway: boolean, wins: number | null}} Seat */
/** @typedef {{words: string, ms: number}} Timed */
/** @typedef {{rank: number, name: string, points: number, games: number, won: string, wins: number, ties: number, losses: number}} Standing */
/** @typedef {{room: string, rows: Standing[]}} Table */
/** @typedef {{a: string | null, b: string | null, winner: string | null, by: string | null, points: string[], note: string, isOpen: boolean, games: number[]}} Pairing */
/** @typedef {{title: string, pairings: Pairing[]}} Round */
/** @typedef {{room: string, title: string, hasChampion: boolean, rounds: Round[]}} Bracket */
/** @typedef {string | object} Choice The page only sends it back. */
/** @typedef {{label: string, description: string, choice: Choice | null}} Button */
/** @typedef {{label: string, detail: string, buttons: Button[]}} Row */
/** @typedef {{summary: string, people: Row[], tournaments: Row[], board: Row, anyone: Row, ai: Row}} Lobby */
/** @typedef {{hand: string | null, hand_button: Button, ai: string | null}} Work */
/** @typedef {{name: string, text: string}} CourseFile */
/** @typedef {{type: "lesson", name: string, parts: string[], files: CourseFile[], checks_uploads: boolean}} Lesson */
/** @typedef {{name: string, state: string | null, words: string}} PartLine */
/** @typedef {{caption: string, cells: string[], first: number | null}} Diagram */
/** @typedef {{type: "checked", parts: PartLine[], score: string, nextInWords: string, boards: Diagram[], report: string}} Feedback */
/** @typedef {{assignment: string, students: number, parts: [string, number][]}} ClassTotals */

/**
 * @typedef {object} Match
 * @property {number} id
 * @property {number} ply
 * @property {number} size
 * @property {string} cells An X, an O or a dot for each square, in reading order.
 * @property {Mark} first
 * @property {number[]} moves Each is an index into cells, as are the other squares here.
 * @property {number[]} line
 * @property {{number: number, better: number, caption: string} | null} turned
 * @property {Mark | null} you
 * @property {Mark | null} turn
 * @property {Mark | null} winner
 * @property {string | null} ending
 * @property {Seat[]} seats
 * @property {number} ties
 */

/**
 * @typedef {object} View
 * @property {"view"} type
 * @property {string | null} name
 * @property {string | object} scene
 * @property {string | null} verdict
 * @property {string} headline
 * @property {string} remark
 * @property {string | null} rematchOffer
 * @property {string | null} announcement
 * @property {number | null} announcementMs
 * @property {boolean} isPaused
 * @property {Timed | null} warning
 * @property {Timed | null} countdown
 * @property {number | null} clockMs
 * @property {number | null} arenaMs
 * @property {string | null} score
 * @property {Match | null} match
 * @property {boolean} isPlaying
 * @property {boolean} mayMove
 * @property {boolean} mayPlayAgain
 * @property {boolean} isFinished
 * @property {number | null} lastMatch
 * @property {number} requestsReceived
 * @property {Table | null} table
 * @property {Lobby | null} lobby
 * @property {Work | null} work
 * @property {Row | null} challenge
 * @property {boolean} isInvited
 * @property {Choice | null} wayOut
 * @property {object} resume
 */

/**
 * @typedef {object} Wall
 * @property {"wall"} type
 * @property {string} command
 * @property {string} url
 * @property {string} query
 * @property {boolean} needsPassword
 * @property {string | null} getUrl
 * @property {string} summary
 * @property {number} page
 * @property {number} pages
 * @property {boolean} isPaused
 * @property {string | null} champion
 * @property {string[]} announcements
 * @property {(Match | null)[]} boards
 * @property {Table | null} table
 * @property {Bracket | null} bracket
 * @property {ClassTotals | null} class
 * @property {string} whenEmpty
 * @property {string[]} waiting
 * @property {number} allWaiting
 * @property {{text: string, id: number}[]} results
 * @property {{phase: string, entrants: number, arenaMs: number | null, table: Table, awaited: string[], allAwaited: number}[]} tournaments
 */

/** @typedef {{type: "goodbye", redial: boolean, text: string, field: string | null}} Goodbye */
/** @typedef {{match: Match, games: number[], winner: string | null, pairing: string}} EnlargedGame */
/** @typedef {{type: "enlarged", id: number, game: EnlargedGame | null}} Enlarged */
/** @typedef {View | Lesson | Wall | Enlarged | Goodbye | {type: "ping"}} Message */
/** @typedef {{type: "ready"} | {type: "queued", place: number | null} | Feedback | {type: "ai", text: string} | Goodbye} UploadMessage */

export {};
