import { createServer, type Socket } from "node:net";
import { TLSSocket } from "node:tls";
import { expect, test } from "vitest";
import { checkDatabase } from "../../src/cli/doctor/database.ts";
import type { Environment } from "../../src/cli/environment.ts";
import { createLog } from "../../src/common/log.ts";
import { openPostgres } from "../../src/store/database.ts";
import { privateCertificate } from "../support/certificate.ts";
import { portOf } from "../support/loopback.ts";

const SSL_REQUEST_BYTES = 8;
const REACHED = "28P01";

/** Speaks as much of Postgres as it takes to refuse a password, which shows that the client got that far. */
function startServer(certificate?: { key: Buffer; cert: Buffer }) {
  function refusePassword(socket: Socket) {
    const fields = Buffer.from(`SFATAL\0C${REACHED}\0Mno\0\0`);
    socket.end(Buffer.concat([Buffer.from([69, 0, 0, 0, fields.length + 4]), fields]));
  }
  const server = createServer((socket) =>
    socket.once("data", ({ length }) => {
      if (length !== SSL_REQUEST_BYTES) return refusePassword(socket);
      socket.write(certificate ? "S" : "N");
      if (!certificate) return;
      const secure = new TLSSocket(socket, { isServer: true, ...certificate }).on("error", () => {});
      secure.once("data", () => refusePassword(secure));
    }),
  );
  return portOf(server);
}

async function expectBothToSay(url: string, words: string) {
  await expect(openPostgres(url, createLog("silent")), url).rejects.toThrow(words);
  await expect(checkDatabase({ DATABASE_URL: url } as Environment), url).rejects.toThrow(words);
}

test("with a private authority, each sslmode does what it does in psql", async () => {
  const [ours, another] = [await privateCertificate(), await privateCertificate()];
  const address = `postgres://me:pw@127.0.0.1:${await startServer(ours)}/db`;

  for (const [query, words] of Object.entries({
    "sslmode=require": REACHED,
    "sslmode=prefer": REACHED,
    "sslmode=no-verify": REACHED,
    [`sslmode=verify-ca&sslrootcert=${ours.path}`]: REACHED,
    [`sslmode=require&sslrootcert=${another.path}`]: "sslrootcert=PATH",
    [`sslmode=verify-full&sslrootcert=${ours.path}`]: "host name",
    "sslmode=verify-full": "sslrootcert=PATH",
    "sslrootcert=system": "sslrootcert=PATH",
  }))
    await expectBothToSay(`${address}?${query}`, words);
});

test("a server without TLS will do for prefer, and not for require", async () => {
  const address = `postgres://me:pw@127.0.0.1:${await startServer()}/db`;

  await expectBothToSay(`${address}?sslmode=prefer`, REACHED);
  await expectBothToSay(`${address}?sslmode=require`, "Check its address and sslmode");
});
