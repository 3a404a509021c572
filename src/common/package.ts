import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

/** The package's own folder, which is also the sample desk. The same from source and from `dist`. */
export const PACKAGE_DIR: string = dirname(
  createRequire(fileURLToPath(import.meta.url)).resolve("backline/package.json"),
);
