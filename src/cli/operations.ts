import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import pTimeout from "p-timeout";
import { errorCode, SetupError } from "../common/errors.ts";
import { every } from "../common/every.ts";
import type { Listener } from "../slack/app.ts";
import { installationId } from "../store/database.ts";
import { folderHasRoom, serverHasRoom } from "../store/disk.ts";
import { metricsOf } from "../work/metrics.ts";
import type { Services } from "../work/services.ts";
import type { Environment } from "./environment.ts";

const USUAL_PORT = 9464;
const ANSWERS_WITHIN_MS = 2_000;
const LOOK_AT_DISK_EVERY_MS = 10_000;

/** /healthz, /readyz and /metrics. Several processes on one host each need a port, so the usual one being taken is no fault. */
export async function serveOperations(
  { OPS_PORT, OPS_HOST = "127.0.0.1", DATABASE_URL, dataDir }: Environment,
  { services, listener }: { services: Services; listener: Listener | undefined },
  stopping: AbortSignal,
): Promise<{ port: number; close(): void }> {
  const { db, disk, pacing, isRedisUp, log } = services;
  const registry = metricsOf(services, isRedisUp);
  const hasRoom = (): Promise<boolean> => (DATABASE_URL ? serverHasRoom(db) : folderHasRoom(dataDir));

  async function readiness(): Promise<[number, string]> {
    // Redis is asked to write, which it refuses when it is out of memory or disk, or has become a replica.
    const [database, redis] = await Promise.all([
      succeeds(installationId(db)),
      isRedisUp() && succeeds(pacing.isFirst("ready", 1)),
    ]);
    const faults = [
      stopping.aborted && "stopping",
      !database && "no database",
      disk.isFull() && "disk full",
      !redis && "no Redis",
      !stopping.aborted && listener?.isConnected() === false && "no Slack socket",
    ].filter(Boolean);
    return faults.length > 0 ? [503, `${faults.join(", ")}\n`] : [200, "ready\n"];
  }

  const routes = new Map<string, () => Promise<[status: number, body: string]>>([
    ["/healthz", async () => [200, "alive\n"]],
    ["/readyz", readiness],
    ["/metrics", async () => [200, await registry.metrics()]],
  ]);
  const server = createServer(async (request, response) => {
    const route = routes.get(request.url?.split("?")[0] ?? "");
    const [status, body] = (await route?.().catch(() => [500, "failed\n"] as const)) ?? [404, "not found\n"];
    response.writeHead(status, { "content-type": registry.contentType }).end(body);
  });

  const listen = (port: number): Promise<unknown> => once(server.listen(port, OPS_HOST), "listening");
  await listen(OPS_PORT ?? USUAL_PORT)
    .catch((error) => (OPS_PORT === undefined && errorCode(error) === "EADDRINUSE" ? listen(0) : Promise.reject(error)))
    .catch((cause) => {
      throw new SetupError(`Cannot serve health checks (${errorCode(cause)}). Check OPS_PORT and OPS_HOST.`, { cause });
    });
  const stopLooking = every(LOOK_AT_DISK_EVERY_MS, async () => disk.report(await hasRoom()), log);
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      void stopLooking();
      server.close().closeAllConnections();
    },
  };
}

function succeeds(request: Promise<unknown>): Promise<boolean> {
  return pTimeout(request, { milliseconds: ANSWERS_WITHIN_MS }).then(
    () => true,
    () => false,
  );
}
