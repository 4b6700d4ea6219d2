// The main stories in Chromium and in Firefox, over a link that delays and drops.

import { click, play, shows, story, until } from "./both_browsers.js";

async function move(page, row, column) {
  await click(page, `.your-move [aria-label="row ${row} column ${column}"][aria-disabled=false]`);
}

/** ada in the browser, as X and to move, against bob in a terminal. */
async function againstBob({ lab, open }) {
  const bob = lab.terminal("--name", "bob", "--room", "owls", "--first", "opponent", "--mark", "O");
  await bob.expect("Waiting for");
  bob.stdin.write("4\n5\ny\n");
  const page = await open("/?name=ada&room=owls");
  await play(page);
  return { page, bob };
}

story("a game and its score survive a dead link, a restart and a reload", async (test) => {
  const { page } = await againstBob(test);
  await move(page, 0, 0);
  await shows(page, "O took row 1 column 0");
  test.relay.state = "dead";
  await move(page, 0, 1);
  await until(() => page.$(".pending"));
  await shows(page, "Reconnecting");
  test.relay.state = "slow";
  await move(page, 0, 1);
  await shows(page, "O took row 1 column 1");
  await test.lab.restart(() => shows(page, "Reconnecting"));
  await move(page, 0, 2);
  await shows(page, "It looks like X wins!");
  await page.reload();
  await click(page, "#again[aria-disabled=false]");
  await shows(page, "Your move");
  await shows(page, "ada 1, bob 0");
});

story("a resignation during an outage is sent when the link is back", async (test) => {
  const { page, bob } = await againstBob(test);
  await shows(page, "Your move");
  const wall = await test.open("/wall");
  await shows(wall, "bob");
  test.relay.goDown();
  await shows(page, "Reconnecting");
  await click(page, "#leave");
  await click(page, "#resign");
  await play(page);
  await until(() => test.relay.refused > 12);
  test.relay.state = "slow";
  await bob.expect("ada resigned");
  await shows(page, "playing bob");
  await shows(wall, "bob beat ada");
});

story(
  "a tournament can be played with cookies blocked",
  async ({ lab, open }) => {
    lab.instructor("tournament", "open", "cup");
    const bob = lab.terminal("--name", "bob", "--room", "cup");
    await bob.expect("Waiting for");
    bob.stdin.write("1\n2\n3\n4\n5\n");
    const page = await open("/?name=ada&room=cup");
    await play(page);
    await shows(page, "Waiting for");
    lab.instructor("tournament", "start", "cup");
    for (const column of [0, 1]) await move(page, 1, column);
    await shows(page, "You are X");
    for (const column of [0, 1, 2]) await move(page, 0, column);
    await shows(page, "Final table of cup");
  },
  { "network.cookie.cookieBehavior": 2 },
);
