import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { errorCode, SetupError } from "../../common/errors.ts";
import { PACKAGE_DIR } from "../../common/package.ts";

export type Asset = { type: string; content: Buffer };

const FILES = [
  { path: "/", file: "index.html", type: "text/html" },
  { path: "/main.js", file: "main.js", type: "text/javascript" },
  { path: "/main.css", file: "main.css", type: "text/css" },
  { path: "/icon.svg", file: "icon.svg", type: "image/svg+xml" },
  { path: "/licenses.txt", file: "licenses.txt", type: "text/plain" },
];

/** The built page, by path. It is read once, so that no request ever names a file. */
export async function loadAssets(): Promise<Map<string, Asset>> {
  const assets = new Map<string, Asset>();
  try {
    for (const { path, file, type } of FILES) {
      const content = await readFile(join(PACKAGE_DIR, "dist", "playground", file));
      assets.set(path, { type: `${type}; charset=utf-8`, content });
    }
  } catch (cause) {
    if (errorCode(cause) !== "ENOENT") throw cause;
    throw new SetupError("The playground's page is not built. Run `npm run build`.", { cause });
  }
  return assets;
}
