import { mkdir, readdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { errorCode, SetupError } from "../common/errors.ts";
import { readText } from "../common/files.ts";
import { PACKAGE_DIR } from "../common/package.ts";
import { REVIEWER } from "../ticket/plans/index.ts";
import { SETTINGS_FILE } from "./settings.ts";

export interface DeskFile {
  /** Its path within the desk. */
  name: string;
  /** False when one was there already. */
  written: boolean;
}

/** Adds what the desk lacks, and changes nothing that it has. */
export async function writeDesk(dir: string): Promise<DeskFile[]> {
  const files: DeskFile[] = [];
  for (const [name, content] of await contents()) files.push({ name, written: await add(join(dir, name), content) });
  return files;
}

async function contents(): Promise<[name: string, content: string][]> {
  const copy = async (name: string, from: string): Promise<[string, string]> => [
    name,
    await readText(join(PACKAGE_DIR, from)),
  ];
  const specialists = (await readdir(join(PACKAGE_DIR, "specialists"))).filter((file) => file.endsWith(".md")).sort();
  const kbs = specialists.map((file) => basename(file, ".md")).filter((name) => name !== REVIEWER);
  return Promise.all([
    copy(SETTINGS_FILE, "template/backline.yaml"),
    // Stored without their dots, since npm leaves a .gitignore out of a package.
    copy(".env.example", "template/env.example"),
    copy(".gitignore", "template/gitignore"),
    ...specialists.map((file) => copy(`specialists/${file}`, `specialists/${file}`)),
    // Git keeps no empty folder.
    ...kbs.map((kb): [string, string] => [`kb/${kb}/.gitkeep`, ""]),
  ]);
}

async function add(path: string, content: string): Promise<boolean> {
  const refuse = (cause: unknown): never => {
    const advice = "Name a folder that you may write to with --desk.";
    throw new SetupError(`Cannot write ${path} (${errorCode(cause)}). ${advice}`, { cause });
  };
  await mkdir(dirname(path), { recursive: true }).catch(refuse);
  return writeFile(path, content, { flag: "wx" }).then(
    () => true,
    (cause) => errorCode(cause) !== "EEXIST" && refuse(cause),
  );
}
