import { join } from "node:path";
import { readText } from "../common/files.ts";
import { PACKAGE_DIR } from "../common/package.ts";

interface Manifest {
  oauth_config: { scopes: { bot: string[] } };
}

async function readManifest(): Promise<Manifest> {
  return JSON.parse(await readText(join(PACKAGE_DIR, "slack-manifest.json")));
}

export async function neededScopes(): Promise<string[]> {
  return (await readManifest()).oauth_config.scopes.bot;
}

/** Opens Slack's form for a new app, filled in. A terminal ends a link at an apostrophe, so that is encoded too. */
export async function createAppLink(): Promise<string> {
  const manifest = encodeURIComponent(JSON.stringify(await readManifest())).replaceAll("'", "%27");
  return `https://api.slack.com/apps?new_app=1&manifest_json=${manifest}`;
}
