import { expect, onTestFinished } from "vitest";
import { backline, type Variables } from "../cli/backline.ts";
import type { Keep } from "./kept-logs.ts";

/** By slot. */
export const ROLES = ["slack", "worker", "worker", "worker"];
const UP = "Backline is ";
export const SLACK_SLOT = 0;

/** Runs the real command for each role, and starts it again when it ends, as a supervisor would. */
export async function supervise(desk: string, variablesFor: (slot: number) => Variables, keep: Keep) {
  type Process = ReturnType<typeof backline>;
  const current: Process[] = [];
  const everStarted: (Process & { slot: number })[] = [];
  const crashes: string[] = [];
  const stopped = new Set<unknown>();
  const workersUpAt: number[] = [];
  let ending = false;

  function start(slot: number) {
    const started = backline(desk, ["start", "--role", ROLES[slot] ?? ""], variablesFor(slot));
    current[slot] = started;
    everStarted.push({ ...started, slot });
    started.child.stderr?.on("data", (lines) => {
      if (slot !== SLACK_SLOT && String(lines).includes(UP)) workersUpAt.push(Date.now());
    });
    // A process may only refuse to start while what it needs is away.
    void started.ended.then(({ code, stderr }) => {
      if (code && !/Error: Cannot use the (database|Redis)/.test(stderr)) crashes.push(stderr.slice(-2_000));
      if (!ending) start(slot);
    });
    // The test's clean-up kills each process, and must do so for good.
    onTestFinished(() => {
      ending = true;
    });
  }
  // They start at once, so they also race to migrate.
  for (const slot of ROLES.keys()) start(slot);
  for (const [slot, role] of ROLES.entries())
    keep(`${slot}-${role}.log`, () =>
      everStarted
        .filter((one) => one.slot === slot)
        .map(({ child, output }) => `Process ${child.pid}:\n${output.stderr}`),
    );

  // Looks afresh each time: a process that is ending, or that refuses to start, is about to be replaced.
  const isUp = ({ child, output }: Process) => !stopped.has(child) && output.stderr.includes(UP);
  const allUp = () => expect.poll(() => current.every(isUp)).toBe(true);
  await allUp();

  return {
    crashes,
    workersUpAt,
    haveLogged: (words: string) => everStarted.some(({ output }) => output.stderr.includes(words)),
    stop(slot: number, signal: "SIGKILL" | "SIGTERM") {
      const { child } = current[slot] ?? expect.unreachable();
      stopped.add(child);
      child.kill(signal);
    },
    /** Gives a function that wakes it. */
    freeze(slot: number) {
      const { child } = current[slot] ?? expect.unreachable();
      child.kill("SIGSTOP");
      return () => void child.kill("SIGCONT");
    },
    /** Waits until every process is up, sends each SIGTERM, and gives how each ended. */
    async drain() {
      await allUp();
      ending = true;
      for (const { child } of current) child.kill("SIGTERM");
      return Promise.all(current.map(async ({ ended }) => (await ended).code));
    },
  };
}
