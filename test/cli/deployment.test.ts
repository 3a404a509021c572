import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { PACKAGE_DIR } from "../../src/common/package.ts";

test("Compose leaves the desk's .env for Backline to read, as a user who can be its owner", async () => {
  const { services } = parse(await readFile(join(PACKAGE_DIR, "compose.yaml"), "utf8"), { merge: true });

  for (const service of [services.slack, services.worker]) {
    expect(service.env_file).toBeUndefined();
    expect(service.user).toContain("DESK_OWNER");
    expect(service.environment.DATABASE_URL).not.toContain("PASSWORD");
  }
});
