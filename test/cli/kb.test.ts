import { expect, test } from "vitest";
import { scratchFolder } from "../support/scratch.ts";
import { run } from "./in-process.ts";

const GOODWILL = `---
title: Goodwill vouchers after an outage
url: https://wiki.example/goodwill
updated: 2026-03-05
internal: true
---
Offer a goodwill voucher after an outage only if the customer threatens to leave.`;

test("kb search shows what a specialist would find, and names a bad file", async () => {
  const desk = await scratchFolder({
    "kb/billing/goodwill.md": GOODWILL,
    "kb/tech/outage.txt": "An outage is posted.",
    "kb/tech/bad.json": "{",
  });
  const search = (...args: string[]) => run(desk, ["kb", "search", "outage", ...args]).ended;

  const [all, billing, nobody] = await Promise.all([
    search(),
    search("--specialist", "billing", "--json"),
    search("--specialist", "legal"),
  ]);

  expect(all.stdout).toMatch(/billing: Goodwill.+\(goodwill, internal\)\n.+updated 2026-03-05, https:/);
  expect(all.stdout).toContain("tech: outage");
  expect(all.stderr).toContain("bad.json is not valid JSON");
  expect(JSON.parse(billing.stdout)).toMatchObject({
    specialist: "billing",
    id: "goodwill",
    internal: true,
    updatedAt: "2026-03-05",
  });
  expect(nobody).toMatchObject({ code: 1, stderr: expect.stringContaining("Choose from: billing, tech") });
});
