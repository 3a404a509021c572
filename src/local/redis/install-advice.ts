import { findOnPath } from "./programs.ts";

const COMMAND_BY_PACKAGE_MANAGER = {
  "apt-get": "sudo apt-get update && sudo apt-get install redis-server",
  dnf: "sudo dnf install valkey",
  yum: "sudo yum install redis",
  zypper: "sudo zypper install redis",
  pacman: "sudo pacman -S valkey",
  apk: "sudo apk add redis",
  brew: "brew install redis",
};

const OR_USE_YOUR_OWN = "Or set REDIS_URL to a Redis that is already running.";

/** The one command that gets this machine a Redis. */
export async function installAdvice(platform: NodeJS.Platform, searchPath: string): Promise<string> {
  if (platform === "darwin") return advise("Install it with Homebrew", COMMAND_BY_PACKAGE_MANAGER.brew);
  if (platform === "win32") return advise("Redis does not run on Windows, so run Backline in WSL", "wsl --install");

  for (const [manager, command] of Object.entries(COMMAND_BY_PACKAGE_MANAGER)) {
    if (await findOnPath(manager, searchPath)) return advise("Install it with", command);
  }
  return advise(
    "Start one in a container and set REDIS_URL to redis://127.0.0.1:6379",
    "docker run --detach --publish 127.0.0.1:6379:6379 redis",
  );
}

function advise(lead: string, command: string): string {
  return `${lead}:\n\n  ${command}\n\n${OR_USE_YOUR_OWN}`;
}
