import { join } from "node:path";
import { expect, test } from "vitest";
import { readEnvironment } from "../../src/cli/environment.ts";
import { scratchFolder } from "../support/scratch.ts";

test.for([
  ["a line of spaces", "SLACK_BOT_TOKEN=xoxb-1\n  \nSLACK_APP_TOKEN=xapp-2"],
  ["old Mac line ends", "# Ours\rSLACK_BOT_TOKEN=xoxb-1\rSLACK_APP_TOKEN=xapp-2\r"],
  ["a heading that is no comment", "Slack\nSLACK_BOT_TOKEN=xoxb-1\n\tSLACK_APP_TOKEN = xapp-2\t"],
  ["export, quotes and comments", "export SLACK_BOT_TOKEN='xoxb-1'# a\nSLACK_APP_TOKEN=xapp-2 # b ## c"],
  ["other programs' variables", "SLACK_BOT_TOKEN=xoxb-1\nSLACK_APP_TOKEN=xapp-2\nSLACK_API_TOKEN=a#b\nDATABASE_SSL=1"],
] as const)("a .env with %s loses no variable", async ([, content]) => {
  const env = await readEnvironment(await scratchFolder({ ".env": content }));

  expect(env).toMatchObject({ SLACK_BOT_TOKEN: "xoxb-1", SLACK_APP_TOKEN: "xapp-2" });
});

test.for([
  ["SLAKC_BOT_TOKEN=hunter2", "line 2: unknown variable SLAKC_BOT_TOKEN. Did you mean SLACK_BOT_TOKEN?"],
  ["anthropic_api_key=hunter2", "Did you mean ANTHROPIC_API_KEY?"],
  ["DATABASE_URI=postgres://me:hunter2@db/x", "Did you mean DATABASE_URL?"],
  ["SLACK_BOT_TOKEN hunter2", "line 2: write it as SLACK_BOT_TOKEN=value"],
  ["set SLACK_BOT_TOKEN=hunter2", "write it as SLACK_BOT_TOKEN=value"],
  ["SLACK_BOT_TOKEN=“hunter2”", "needs a pair of straight quotes"],
  ['SLACK_BOT_TOKEN="hunter2', "needs a pair of straight quotes"],
  ["ANTHROPIC_API_KEY=hunter2…", "ANTHROPIC_API_KEY: expected it as it was issued"],
  ["LOKI_TOKEN=hunter2#more", "a # cuts LOKI_TOKEN short"],
  [`REDIS_URL=redis://:hunter2@$\{REDIS_HOST}`, "names another variable"],
  ["LOG_LEVEL=debug.", 'LOG_LEVEL: unknown choice "debug.". Did you mean "debug"?'],
] as const)("the line %s is refused with its file and cause, and no secret", async ([line, cause]) => {
  const desk = await scratchFolder({ ".env": `# Ours\n${line}\n` });

  const { message } = await readEnvironment(desk).catch((error) => error);

  expect(message).toContain(join(desk, ".env"));
  expect(message).toContain(cause);
  expect(message).not.toContain("hunter2");
});

test("a near miss that is meant for another program is let be once ours is there too", async () => {
  const desk = await scratchFolder({ ".env": "DATABASE_URI=mongodb://db\nDATABASE_URL=\n" });

  expect(await readEnvironment(desk)).not.toHaveProperty("DATABASE_URL");
});
