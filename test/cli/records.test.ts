import { readdir, readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { DUPLICATE, localSlack, NOBODYS, sampleDesk, socketMode } from "./backline.ts";
import { borrowingDesk, jsonFrom, run } from "./in-process.ts";

test("audit and kb work beside the running bot, and an exported article answers as the saved one did", async () => {
  const [desk, slack] = [await borrowingDesk(), await localSlack()];
  await run(desk, ["start"], socketMode(slack)).says("listening");
  const command = (...args: string[]) => run(desk, args).ended;
  const channel = "C0SUPPORT";
  const showing = (ts: string, words: string) =>
    slack.until(() => slack.thread(channel, ts).find(({ blocks }) => JSON.stringify(blocks ?? []).includes(words)));
  async function decide(text: string, actionId: string, values: Record<string, string>, outcome: string) {
    const post = await slack.post({ text });
    const { ts } = await showing(post.ts, `"action_id":"${actionId}"`);
    if (actionId === "approve") await slack.click({ channel, ts, actionId, user: "U0AGENT" });
    const { view = expect.unreachable() } = await slack.click({ channel, ts, actionId, user: "U0LEAD" });
    await slack.submit({ view, values });
    await showing(post.ts, outcome);
  }
  const resolution = '=HYPERLINK("x"), then see *Settings* > <Legal>.';
  await decide(DUPLICATE, "approve", { amount_1: "40", reason: "They used a week." }, "sub_acme_1: done");
  await decide(
    NOBODYS,
    "resolve",
    { resolution, specialist: "1", title: "Signing a data processing addendum" },
    "Resolved",
  );
  await slack.command({ command: "/backline", text: "pause", user: "U0LEAD" });

  const audit = parse<Record<string, string>>((await command("audit")).stdout, { columns: true });
  expect(
    audit.map(({ ticket, event, user, action, amount }) => [ticket, event, user, action, amount].join(" ").trim()),
  ).toEqual([
    "BL-1 asked  refund 49",
    "BL-1 asked  cancel_subscription",
    "BL-1 refused U0AGENT",
    "BL-1 approved U0LEAD refund 40",
    "BL-1 approved U0LEAD cancel_subscription",
    "BL-1 succeeded U0LEAD refund 40",
    "BL-1 succeeded U0LEAD cancel_subscription",
    "BL-2 asked",
    "BL-2 resolved U0LEAD",
    "BL-2 saved_article U0LEAD",
    "paused U0LEAD",
  ]);
  expect(audit[5]).toMatchObject({ customer: "cus_acme", target: "INV-10426", currency: "usd", receipt: "sample-1" });
  expect(audit[3]?.detail).toBe("Lowered from $49.00 to $40.00. Reason: They used a week.");
  expect(parse((await command("audit", "--actions")).stdout, { columns: true })).toMatchObject([
    {
      type: "refund",
      status: "succeeded",
      proposed_by: "billing",
      approved_by: "U0LEAD",
      proposed_amount: "49",
      amount: "40",
      receipt: "sample-1",
    },
    { type: "cancel_subscription", status: "succeeded", receipt: "sample-2" },
  ]);
  expect(audit[8]?.detail).toBe(`'${resolution}`);

  expect((await command("kb", "list")).stdout).toMatch(
    /^learned-1 +tech +Signing a data processing addendum +\(lee, .+ from BL-2\)\n$/,
  );
  const fresh = await sampleDesk();
  await command("kb", "export", join(fresh, "kb"));
  expect(await readFile(join(fresh, "kb/tech/learned-1.md"), "utf8")).toContain("savedBy: lee");
  expect(await jsonFrom(fresh, ["ask", NOBODYS])).toMatchObject([
    { status: "answered", facts: [{ value: resolution }] },
  ]);

  // In a specialist's folder, it would make this help centre a sorted one, whose other articles nobody reads.
  for (const folder of ["billing", "tech"]) await rename(join(desk, "kb", folder), join(desk, "kb", `all-${folder}`));
  await command("kb", "export", "kb");
  expect(await readdir(join(desk, "kb/shared"))).toContain("learned-1.md");

  expect((await command("kb", "remove", "learned-1")).code).toBe(0);
  expect(await command("kb", "remove", "learned-1")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no saved article"),
  });
});
