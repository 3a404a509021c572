import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import type { Violation } from "./world.ts";

const PROGRAM = fileURLToPath(new URL("simulate.js", import.meta.url));
const MIXED = "--seed 1 --tickets 200 --faults 20";
const PAYMENTS = "--tickets 150 --faults 40 --only-money";
/** Any change to Backline changes what a seed does, so a test must not rest on one seed meeting one race. */
const SEEDS = [2, 4, 6, 8, 10, 12, 14, 16, 18, 20];

interface Summary {
  counts: Record<string, number>;
  violations: Violation[];
  hash: string;
  hasFailed: boolean;
}

function simulate(flags: string): Promise<Summary> {
  return new Promise((resolve, reject) =>
    execFile(process.execPath, [PROGRAM, "--json", ...flags.split(" ")], (error, stdout) =>
      stdout ? resolve({ ...JSON.parse(stdout), hasFailed: error !== null }) : reject(error),
    ),
  );
}

const results = new Map<string, Promise<Summary>>();

function resultOf(flags: string): Promise<Summary> {
  const result = results.get(flags) ?? simulate(flags);
  results.set(flags, result);
  return result;
}

test("the same seed gives the same trace", async () => {
  const [first, second] = await Promise.all([resultOf(MIXED), simulate(MIXED)]);

  expect(second).toEqual(first);
});

test("through every kind of fault, nothing is lost, doubled, overspent or paid without an approval", async () => {
  const { counts, violations, hasFailed } = await resultOf(MIXED);

  expect({ violations, hasFailed }).toEqual({ violations: [], hasFailed: false });
  expect(counts.tickets).toBe(200);
  for (const fault of ["crash", "stall", "duplicate", "reordering", "lost response", "outage", "lost Redis"])
    expect(counts[`faults: ${fault}`], fault).toBeGreaterThan(0);
  expect(counts["paid: refund"]).toBeGreaterThan(0);
});

test.for([
  { safeguard: "remedy-fence", kind: "misreported", harm: "a payment is reported as not made" },
  { safeguard: "idempotency-key", kind: "doubled", harm: "a payment is made twice" },
])("without the $safeguard, $harm", { timeout: 180_000 }, async ({ safeguard, kind }) => {
  for (const seed of SEEDS) {
    const flags = `--seed ${seed} ${PAYMENTS}`;
    const [whole, without] = await Promise.all([resultOf(flags), simulate(`${flags} --without ${safeguard}`)]);

    expect(whole.violations).toEqual([]);
    if (without.hasFailed && without.violations.some((violation) => violation.kind === kind)) return;
  }
  expect.unreachable("No seed showed the harm.");
});
