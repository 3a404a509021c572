import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdir, readdir, readFile, symlink, truncate } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { searcherFor } from "../../src/agents/retrieval.ts";
import { MODEL, similarity, TOKENIZER_FILE, WEIGHTS_FILE } from "../../src/knowledge/embedding/model.ts";
import { createLibrary, type Library } from "../../src/knowledge/library.ts";
import { type MeaningOptions, openMeaning } from "../../src/knowledge/search/meaning.ts";
import { cacheDir, sharedMeaning, testWithModel } from "../support/meaning.ts";
import { gate } from "../support/model.ts";
import { scratchFolder } from "../support/scratch.ts";
import { shelve } from "./shelf.ts";

const MODEL_FOLDER = join(cacheDir, "models", MODEL.name);
const ARTICLES = {
  "dark.md": "# Appearance\n\nSwitch to the dark theme under Settings.",
  "invoices.md": "# Invoices\n\n## Download\n\nOpen Billing to download an invoice.\n\n## Correct\n\nChoose Reissue.",
};
/** A key and a vector. */
const RECORD_BYTES = 16 + 4 * MODEL.dimensions;

const libraryOf = async (files: Record<string, string>) => createLibrary((await shelve(files)).articles);

function open(options: Omit<MeaningOptions, "tell">) {
  const told: string[] = [];
  const meaning = openMeaning({ hubUrl: inject("emptyHub"), ...options, tell: (news) => told.push(news) });
  onTestFinished(meaning.close);
  return { meaning, told };
}

async function startHub(listener: RequestListener) {
  const hub = createServer(listener);
  await once(hub.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void hub.close().closeAllConnections());
  return `http://127.0.0.1:${(hub.address() as AddressInfo).port}`;
}

async function vectorFiles(cache: string) {
  const folder = join(cache, "vectors", MODEL.name);
  return (await readdir(folder)).map((name) => join(folder, name));
}

async function vectorsStored(cache: string) {
  const files = await Promise.all((await vectorFiles(cache)).map((path) => readFile(path)));
  return files.reduce((count, { length }) => count + Math.floor(length / RECORD_BYTES), 0);
}

testWithModel("the network gives the similarities on the model's card, to within rounding", async () => {
  const library = createLibrary([]);
  await sharedMeaning().whenIndexed(library);
  const { embed } = (await sharedMeaning().indexOf(library)) ?? expect.unreachable();

  // The texts and the figures are the example on the model's card (IBM; Apache-2.0).
  const [question = expect.unreachable(), ...passages] = await embed([
    "What is the tallest mountain in Japan?",
    "富士山は、静岡県と山梨県にまたがる活火山で、標高3776.12 mで日本最高峰の独立峰である。",
    "Berlin ist die Hauptstadt und ein Land der Bundesrepublik Deutschland. Die Stadt ist mit rund 3,7 Millionen Einwohnern die bevölkerungsreichste Kommune Deutschlands.",
  ]);

  const errors = [0.8869, 0.7213].map((stated, index) =>
    Math.abs(similarity(question, passages[index] ?? []) - stated),
  );
  expect(Math.max(...errors)).toBeLessThan(0.015);
});

/** A cache that lacks only the tokenizer, and a hub that holds it back until `send` is called. */
async function slowDownload() {
  const cache = await scratchFolder();
  const folder = join(cache, "models", MODEL.name);
  await mkdir(folder, { recursive: true });
  await symlink(join(MODEL_FOLDER, WEIGHTS_FILE.name), join(folder, WEIGHTS_FILE.name));
  const tokenizer = await readFile(join(MODEL_FOLDER, TOKENIZER_FILE.name));
  const asked: (string | undefined)[] = [];
  const sending = gate();
  const hubUrl = await startHub(async ({ url }, response) => {
    asked.push(url);
    await sending.passed;
    response.end(tokenizer);
  });
  return { cache, hubUrl, asked, send: sending.open };
}

function killModelIn(folder: string) {
  const processes = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
  const own = processes.find((line) => line.includes(folder)) ?? expect.unreachable();
  process.kill(Number.parseInt(own, 10), "SIGKILL");
}

// One story, because each start of the model takes seconds.
testWithModel(
  "search goes on through the model's download, a restart, an edit, a damaged file and a crash",
  async () => {
    const { cache, hubUrl, asked, send } = await slowDownload();
    const first = open({ cacheDir: cache, hubUrl, patienceMs: 10 });
    const method = async (library: Library) => (await searcherFor({ library, meaning: first.meaning })).by;
    const original = await libraryOf(ARTICLES);

    // Tickets are served by words while the model comes from its hub, at the pinned revision.
    expect(await method(original)).toBe("words");
    send();
    expect(await first.meaning.whenIndexed(original)).toBeUndefined();
    expect(await method(original)).toBe("meaning");
    expect(asked).toEqual([`/${MODEL.repository}/resolve/${MODEL.revision}/tokenizer.json`]);
    expect(first.told).toContainEqual(expect.stringMatching(/^Downloading .+ 100%/));
    expect(first.told.at(-1)).toMatch(/^Indexing .+ 100%/);
    // Two titles and three passages.
    expect(await vectorsStored(cache)).toBe(5);

    // A restart computes nothing.
    const second = open({ cacheDir: cache, modelFolder: MODEL_FOLDER });
    expect(await second.meaning.whenIndexed(await libraryOf(ARTICLES))).toBeUndefined();
    expect([second.told, await vectorsStored(cache)]).toEqual([[], 5]);

    // An edit computes only its own passage.
    const before = await vectorFiles(cache);
    const edited = { ...ARTICLES, "invoices.md": `${ARTICLES["invoices.md"]} It keeps its number.` };
    await second.meaning.whenIndexed(await libraryOf(edited));
    expect(await vectorsStored(cache)).toBe(6);

    // A damaged file costs only what it held.
    await truncate((await vectorFiles(cache)).find((path) => !before.includes(path)) ?? "", 100);
    const library = await libraryOf(edited);
    await first.meaning.whenIndexed(library);
    const searcher = await searcherFor({ library, meaning: first.meaning });
    const { hits } = await searcher.search("Das weiße Design blendet mich nachts");
    expect([hits[0]?.article.id, await vectorsStored(cache)]).toEqual(["dark", 6]);

    // When the model's process dies, search goes on by words.
    killModelIn(join(cache, "models"));
    await expect.poll(() => method(library)).toBe("words");
    expect(first.told.at(-1)).toContain("The model's process ended (SIGKILL)");
  },
);

test.for([
  ["refuses", (_, response) => response.writeHead(403).end(), "HTTP 403"],
  ["sends another file", (_, response) => response.end("{}"), "not the pinned one"],
  ["hangs up", (request) => request.socket.destroy(), "could not be downloaded"],
] as [string, RequestListener, string][])(
  "when the hub %s, search is by words and says so once",
  async ([, listener, cause]) => {
    const cache = await scratchFolder();
    const { meaning, told } = open({ cacheDir: cache, hubUrl: await startHub(listener) });

    for (const library of [await libraryOf(ARTICLES), await libraryOf(ARTICLES)]) {
      expect(await meaning.whenIndexed(library)).toContain(cause);
      expect((await searcherFor({ library, meaning })).by).toBe("words");
    }

    expect(told.filter((news) => news.startsWith("Warning"))).toEqual([
      expect.stringMatching(/words only.+backline doctor/),
    ]);
    expect(await readdir(join(cache, "models", MODEL.name))).toEqual([]);
  },
);

test("a folder that holds another model is refused by name", async () => {
  const modelFolder = await scratchFolder({ "tokenizer.json": "{}" });
  const { meaning } = open({ cacheDir: await scratchFolder(), modelFolder });

  expect(await meaning.whenIndexed(createLibrary([]))).toMatch(
    /tokenizer\.json is missing, or is not that of ibm-granite/,
  );
});
