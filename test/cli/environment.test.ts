import { join, resolve } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { chooseEngine, readEnvironment, slackConnection } from "../../src/cli/environment.ts";
import { scratchFolder } from "../support/scratch.ts";

afterEach(() => void vi.unstubAllEnvs());

test("the process's variables win over the desk's .env, and an empty one turns a setting off", async () => {
  const desk = await scratchFolder({ ".env": '\ufeffHOST="127.0.0.1"\r\nPORT=1\r\nANTHROPIC_API_KEY=key\r\n' });
  vi.stubEnv("HOST", undefined).stubEnv("PORT", "2").stubEnv("ANTHROPIC_API_KEY", "");

  expect(await readEnvironment(desk)).toMatchObject({ HOST: "127.0.0.1", PORT: 2 });
  expect(await readEnvironment(desk)).not.toHaveProperty("ANTHROPIC_API_KEY");
});

test("a relative data folder is in the desk when .env names it, and where the user is when they do", async () => {
  const desk = await scratchFolder({ ".env": "BACKLINE_DATA_DIR=data" });
  expect((await readEnvironment(desk)).dataDir).toBe(join(desk, "data"));

  vi.stubEnv("BACKLINE_DATA_DIR", "data");
  expect((await readEnvironment(desk)).dataDir).toBe(resolve("data"));
});

test("a bad value is reported with the file that may hold it, and is not repeated", async () => {
  const desk = await scratchFolder({ ".env": "REDIS_URL=hunter2" });

  await expect(readEnvironment(desk)).rejects.toThrow(
    `In the environment or ${join(desk, ".env")}: REDIS_URL: expected a URL such as redis://localhost:6379`,
  );
});

test("a bare % in the Redis password is refused with the way to write it", async () => {
  const desk = await scratchFolder({ ".env": "REDIS_URL=redis://:100%@127.0.0.1" });

  await expect(readEnvironment(desk)).rejects.toThrow("REDIS_URL: write each % in it as %25");
});

test("a folder named .env, such as Python's, is not read", async () => {
  const desk = await scratchFolder({ ".env/pyvenv.cfg": "" });

  expect(await readEnvironment(desk)).toMatchObject({ deskDir: desk });
});

test.each(["missing", "backline.yaml"])("a desk named %s is refused for not being a folder", async (name) => {
  const dir = await scratchFolder({ "backline.yaml": "" });

  await expect(readEnvironment(join(dir, name))).rejects.toThrow(/There is no folder .* Check --desk/);
});

test("a key makes claude the default engine, and claude is refused without one", async () => {
  const keyless = await readEnvironment(await scratchFolder());
  const keyed = { ...keyless, ANTHROPIC_API_KEY: "key" };

  expect(chooseEngine(keyless, undefined)).toBe("rules");
  expect(chooseEngine(keyed, undefined)).toBe("claude");
  expect(chooseEngine(keyed, "rules")).toBe("rules");
  expect(() => chooseEngine(keyless, "claude")).toThrow("needs ANTHROPIC_API_KEY");
});

test("a bot token alone is refused with the two ways to receive events", async () => {
  const env = await readEnvironment(await scratchFolder());

  expect(() => slackConnection({ ...env, SLACK_BOT_TOKEN: "xoxb-1" })).toThrow(/SLACK_APP_TOKEN.*SLACK_SIGNING_SECRET/);
});
