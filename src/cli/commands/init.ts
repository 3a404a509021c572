import { join, resolve } from "node:path";
import { readText } from "../../common/files.ts";
import { PACKAGE_DIR } from "../../common/package.ts";
import { writeDesk } from "../../desk/new-desk.ts";
import { createAppLink } from "../../slack/manifest.ts";
import type { Host } from "../host.ts";

export async function initCommand({ desk }: { desk: string }, { locate, note, print }: Host): Promise<void> {
  const dir = resolve(locate(desk));
  const files = await writeDesk(dir);
  const listed = files.map(({ name, written }) => `  ${written ? "wrote" : "kept "}  ${name}`);
  print(`The desk is ${dir}\n\n${listed.join("\n")}\n\n${await nextSteps(dir, resolve(locate(".")))}`);

  const ignored = (await readText(join(dir, ".gitignore"))).split("\n").map((line) => line.trim());
  const exposed = [".env", ".backline"].filter(
    (name) => !ignored.some((line) => line.replace(/^\/|[/*]$/g, "") === name),
  );
  if (exposed.length > 0)
    note(`\nWarning: add ${exposed.join(" and ")} to .gitignore, to keep secrets and tickets out of git.`);
}

async function nextSteps(dir: string, workingDir: string): Promise<string> {
  return `Next${dir === workingDir ? "" : ", in that folder"}:

  1. Put your help articles in kb/billing and kb/tech: Markdown, HTML, text, or a CSV or JSON export.
  2. Check the desk:   backline doctor
  3. Try a ticket:     backline ask "Where can a customer find their invoices?"
  4. For Claude, copy .env.example to .env and set ANTHROPIC_API_KEY.
  5. For Slack, create the app with the link below and install it. Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN in .env,
     /invite @backline to your support channel, and run:   backline start
  6. For Zendesk or Intercom, set helpdesk in backline.yaml and its variables in .env, and run:   backline kb sync
     Use a service account. Triggers and workflows may run on Backline's private notes, so check that none writes
     to the customer. \`backline doctor\` lists the permissions to check.

${await createAppLink()}

The guide is ${join(PACKAGE_DIR, "docs", "first-desk.md")}`;
}
