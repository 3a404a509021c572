import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { errorCode, SetupError } from "../../common/errors.ts";
import { MODEL, type ModelFile, TOKENIZER_FILE, WEIGHTS_FILE } from "./model.ts";

const HUB = "https://huggingface.co";
const FILES = [TOKENIZER_FILE, WEIGHTS_FILE];
/** How long the hub may stay silent. */
const PATIENCE_MS = 60_000;

export const MODEL_MEGABYTES: number = Math.round(FILES.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6);

export const HOW_TO_SUPPLY: string = `Download ${FILES.map(({ name }) => name).join(" and ")} from ${HUB}/${MODEL.repository}/tree/${MODEL.revision} into a folder, and name it as search.model in backline.yaml.`;

export interface Download {
  /** A mirror of the hub. */
  hubUrl: string | undefined;
  onProgress(share: number): void;
  signal: AbortSignal;
}

/** For a folder that the settings name, which Backline never writes to. */
export async function checkModelFolder(folder: string): Promise<void> {
  const [file] = await missingFrom(folder);
  if (file) throw new SetupError(`${join(folder, file.name)} is missing, or is not that of ${MODEL.repository}.`);
}

/** Fetches whatever the folder lacks or holds damaged. */
export async function downloadModel(folder: string, { hubUrl = HUB, onProgress, signal }: Download): Promise<void> {
  const missing = await missingFrom(folder);
  const total = missing.reduce((sum, { bytes }) => sum + bytes, 0);
  let received = 0;
  for (const file of missing) {
    const url = `${hubUrl.replace(/\/$/, "")}/${MODEL.repository}/resolve/${MODEL.revision}/${file.name}`;
    const partial = join(folder, `${file.name}.${randomUUID()}.part`);
    try {
      await mkdir(folder, { recursive: true });
      await removeAbandonedParts(folder);
      await save(url, partial, signal, (bytes) => {
        received += bytes;
        if (received > total) throw new SetupError("the file is not the pinned one");
        onProgress(received / total);
      });
      if (!(await isIntact(partial, file))) throw new SetupError("the file is not the pinned one");
      await rename(partial, join(folder, file.name));
    } catch (cause) {
      await rm(partial, { force: true }).catch(() => {});
      const why = cause instanceof SetupError ? cause.message : (errorCode(cause) ?? "the connection failed");
      throw new SetupError(`The model could not be downloaded from ${new URL(url).host} to ${folder} (${why}).`, {
        cause,
      });
    }
  }
}

/** A download that was killed leaves its file behind. One that is still growing is another process's. */
async function removeAbandonedParts(folder: string): Promise<void> {
  for (const path of (await readdir(folder))
    .filter((name) => name.endsWith(".part"))
    .map((name) => join(folder, name))) {
    const changedAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
    if (Date.now() - changedAt > 2 * PATIENCE_MS) await rm(path, { force: true });
  }
}

async function save(url: string, path: string, signal: AbortSignal, onBytes: (count: number) => void): Promise<void> {
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: PATIENCE_MS, bodyTimeout: PATIENCE_MS });
  try {
    const { ok, status, body } = await fetch(url, { dispatcher, signal });
    if (!ok || !body) throw new SetupError(`HTTP ${status}`);
    await pipeline(
      body,
      async function* (chunks: AsyncIterable<Uint8Array>) {
        for await (const chunk of chunks) {
          onBytes(chunk.length);
          yield chunk;
        }
      },
      createWriteStream(path),
    );
  } finally {
    await dispatcher.destroy();
  }
}

async function missingFrom(folder: string): Promise<ModelFile[]> {
  const intact = await Promise.all(FILES.map((file) => isIntact(join(folder, file.name), file)));
  return FILES.filter((_, index) => !intact[index]);
}

function isIntact(path: string, { sha256 }: ModelFile): Promise<boolean> {
  const hash = createHash("sha256");
  return pipeline(createReadStream(path, { highWaterMark: 1 << 22 }), hash).then(
    () => hash.digest("hex") === sha256,
    () => false,
  );
}
