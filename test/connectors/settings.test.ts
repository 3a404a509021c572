import { expect, test } from "vitest";
import { openDesk } from "../../src/cli/assemble.ts";
import { readDemoEnvironment, readEnvironment } from "../../src/cli/environment.ts";
import { loadDesk } from "../../src/desk/desk.ts";
import { scratchFolder } from "../support/scratch.ts";

const deskWith = (connectors: string) =>
  scratchFolder({ "kb/billing/a.md": "Text", "backline.yaml": `connectors: ${connectors}` });

test.for([
  ["{ billing: { stripe: rk_live_hunter2 } }", "Keys go in the environment"],
  ["{ status: { statuspage: status.acme.example } }", "expected a URL that starts with https://"],
  ["{ logs: { loki: 'https://me:hunter2@loki.example', selector: '{a=\"b\"}' } }", "secrets go in the environment"],
  ["{ logs: { loki: 'https://loki.example', selector: '{a=\"b\"}', token: hunter2 } }", '"token"'],
  ["{ logs: { loki: 'https://loki.example', selector: '{a=\"b\"} # {c}' } }", "only a stream selector"],
  ["{ logs: { loki: 'https://loki.example', selector: {a=b} } }", "with the selector in quotes"],
  ["{ timeoutSeconds: 0 }", "connectors.timeoutSeconds"],
] as const)("%s is refused with the cause", async ([connectors, cause]) => {
  const error = await loadDesk(await deskWith(connectors)).catch((thrown) => thrown);

  expect(error.message).toContain(cause);
  expect(error.message).not.toContain("hunter2");
});

test("a Stripe desk loads with no key, but takes no tickets", async () => {
  const dir = await deskWith("{ billing: stripe }");

  expect((await loadDesk(dir)).team.connectors.billing?.handlers).toBeUndefined();
  await expect(openDesk(dir, "rules", {})).rejects.toThrow("set STRIPE_API_KEY");
});

test.for([
  ["STRIPE_API_KEY=pk_test_1", "not a publishable one"],
  ["STRIPE_WRITE_KEY=rk_test 1", "with no spaces"],
  ["STRIPE_API_URL=https://proxy.example/stripe", "with no path"],
] as const)("%s is refused", async ([line, cause]) => {
  await expect(readEnvironment(await scratchFolder({ ".env": line }))).rejects.toThrow(cause);
});

test("the demo and the playground do not even read the write key", async () => {
  const env = await readDemoEnvironment(await scratchFolder({ ".env": "STRIPE_WRITE_KEY=rk_test_1" }));

  expect(env).not.toHaveProperty("STRIPE_WRITE_KEY");
});
