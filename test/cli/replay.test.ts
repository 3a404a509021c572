import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { testWithModel } from "../support/meaning.ts";
import { borrowingDesk, jsonFrom } from "./in-process.ts";

// The tickets are model-written and model-labelled. A model that had not seen Backline's code gave the replies.
const [tickets, calls] = ["tickets", "calls"].map((name) => join(import.meta.dirname, "replay", `${name}.jsonl`));

testWithModel("a model's recorded replies on the sample desk still pass the checks, and end as they did", async () => {
  const desk = await borrowingDesk();
  // The replies quote what search by meaning found, which the tests' own settings turn off.
  await cp(join(PACKAGE_DIR, "backline.yaml"), join(desk, "backline.yaml"));
  const args = ["eval", `${tickets}`, "--modes", "team", "--replay", `${calls}`];

  const [
    {
      modes: [team],
    },
  ] = await jsonFrom(desk, args);

  expect(team).toMatchObject({ success: { passed: 20, judged: 22 }, routing: { share: 1 } });
  expect(JSON.stringify(team.failures)).not.toContain("(failed)");
});
