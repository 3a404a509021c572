import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readEnvironment } from "../../src/cli/environment.ts";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { loadDesk } from "../../src/desk/desk.ts";
import { writeDesk } from "../../src/desk/new-desk.ts";
import { scratchFolder } from "../support/scratch.ts";
import { run } from "./in-process.ts";

const read = (dir: string, name: string) => readFile(join(dir, name), "utf8");

test("init keeps the files that are there, and prints the link that creates the manifest's app", async () => {
  const mine = { "backline.yaml": "mode: single\n", ".gitignore": "/.backline/\n", "specialists/tech.md": "Mine" };
  const dir = await scratchFolder(mine);

  const { code, stdout, stderr } = await run(dir, ["init"]).ended;

  expect(code).toBe(0);
  for (const [name, content] of Object.entries(mine)) expect(await read(dir, name)).toBe(content);
  expect(stdout).toMatch(/kept +backline\.yaml\n +wrote +\.env\.example/);
  expect(stderr).toContain("add .env to .gitignore");
  const link = new URL(/https:\/\/api\.slack\.com\S+/.exec(stdout)?.[0] ?? "");
  const manifest = JSON.parse(await read(PACKAGE_DIR, "slack-manifest.json"));
  expect(JSON.parse(link.searchParams.get("manifest_json") ?? "")).toEqual(manifest);
});

test("a new desk loads, with specialists and none of the sample's articles, records or approvers", async () => {
  const dir = join(await scratchFolder(), "new", "desk");
  await writeDesk(dir);

  const { team, settings } = await loadDesk(dir);

  expect(team.specialists.map(({ name }) => name)).toEqual(["billing", "tech"]);
  expect([team.library.articles, team.connectors, settings.approvers]).toEqual([[], {}, []]);
  expect(await read(dir, ".gitignore")).toBe(".env\n.backline/\n");
});

test("every setting and variable that a new desk offers in a comment is one that Backline reads", async () => {
  const dir = await scratchFolder();
  await writeDesk(dir);
  const settings = (await read(dir, "backline.yaml")).replace(/^# (?= |[a-z][A-Za-z]*:)/gm, "");
  await writeFile(join(dir, "backline.yaml"), settings);
  const names = (await read(dir, ".env.example")).match(/\w+(?==$)/gm) ?? [];
  const scheme = (name: string) => (name === "DATABASE_URL" ? "postgres" : "redis");
  await writeFile(join(dir, ".env"), names.map((name) => `${name}=${scheme(name)}://127.0.0.1\n`).join(""));

  expect((await loadDesk(dir)).settings).toMatchObject({ approvers: [{}, {}], connectors: { billing: "stripe" } });
  expect(names).toContain("SLACK_BOT_TOKEN");
  expect(Object.keys(await readEnvironment(dir))).toEqual(expect.arrayContaining([...names]));
});

test("a desk that cannot be written is named", async () => {
  const dir = await scratchFolder({ taken: "" });

  await expect(writeDesk(join(dir, "taken"))).rejects.toThrow(/Cannot write .*taken.*--desk/);
});
