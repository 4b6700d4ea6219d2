// Runs the manual's nginx recipe in front of a test's server.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";

import { HOST } from "./programs.js";

/** Returns the proxy's origin. */
export async function startNginx(lab) {
  // nginx cannot listen on port 0, so a free port is found for it.
  const finder = createServer().listen(0, "127.0.0.1");
  await once(finder, "listening");
  const { port } = finder.address();
  await once(finder.close(), "close");

  const certificate = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${HOST} -out lab.crt -keyout lab.key`;
  execFileSync("openssl", certificate.split(" "), { cwd: lab.home, stdio: "ignore" });
  const recipe = readFileSync(new URL("../../docs/nginx.conf", import.meta.url), "utf8")
    .replace("443", `127.0.0.1:${port}`)
    .replace(":7333", `:${lab.port}`)
    .replaceAll("/etc/ssl", lab.home);
  const settings = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${recipe} }`;
  writeFileSync(`${lab.home}/nginx.conf`, settings);
  const start = `exec nginx -e stderr -p . -c nginx.conf`;
  const announce = `until [ -s nginx.pid ]; do sleep 0.05; done; echo ready`;
  await lab.start("sh", ["-c", `cd ${lab.home}; (${announce}) & ${start}`]).expect("ready");
  return `https://${HOST}:${port}`;
}
