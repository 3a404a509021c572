import { join } from "node:path";
import { readText } from "../../../common/files.ts";
import { fromYaml } from "../../../common/parse.ts";
import { stampOf } from "../../folder.ts";

/** The shared values and snippets that a static site keeps in its data folder. Only those that are used are read. */
export interface SiteData {
  lookUp(name: string): Promise<string | undefined>;
  /** Whether any file that was looked for has changed since. */
  isStale(): Promise<boolean>;
}

export function openSiteData(dir: string): SiteData {
  const stamps = new Map<string, string | undefined>();
  const contents = new Map<string, Promise<unknown>>();

  async function load(path: string): Promise<unknown> {
    const stamp = await stampOf(path);
    stamps.set(path, stamp);
    if (stamp === undefined) return undefined;
    const text = (await readText(path)).replace(/\r\n?/g, "\n");
    return path.endsWith(".md") ? text : fromYaml(text, path, "failsafe");
  }

  function contentOf(path: string): Promise<unknown> {
    const content = contents.get(path) ?? load(path);
    contents.set(path, content);
    return content;
  }

  return {
    /** `a.b.c` is the file a/b/c.md, or the key `c` in a/b.yml, or `b.c` in a.yml. */
    async lookUp(name) {
      if (!/^[\w-]+(?:\.[\w-]+){0,9}$/.test(name)) return undefined;
      const parts = name.split(".");
      for (let cut = parts.length; cut > 0; cut--) {
        for (const extension of cut === parts.length ? [".md"] : [".yml", ".yaml"]) {
          const content = await contentOf(join(dir, ...parts.slice(0, cut)) + extension);
          const value = parts.slice(cut).reduce((within, key) => Object(within)[key], content);
          if (typeof value === "string") return value;
        }
      }
      return undefined;
    },
    async isStale() {
      const changes = await Promise.all([...stamps].map(async ([path, stamp]) => (await stampOf(path)) !== stamp));
      return changes.includes(true);
    },
  };
}
