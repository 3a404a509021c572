import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";

const require = createRequire(import.meta.url);
const TIMEOUT_MS = 15_000;
const HEAP_MB = 256;

/** It runs as it is written here, so that it is the same before and after the build. */
const MEASURE = `
const { parentPort, workerData: { library, data, maxPages } } = require("node:worker_threads");
const { getDocumentProxy, extractText } = require(library);
getDocumentProxy(data, { verbosity: 0 }).then(async (pdf) => {
  const { text } = pdf.numPages > maxPages ? { text: [] } : await extractText(pdf);
  parentPort.postMessage({ pages: pdf.numPages, textBytes: Buffer.byteLength(text.join("")) });
});`;

export interface PdfSize {
  pages: number;
  textBytes: number;
}

/**
 * Nothing when the PDF is damaged or locked. A thread of its own parses it, since a small file can take long enough
 * to hold up Slack's acknowledgements.
 */
export async function measurePdf(
  data: Uint8Array,
  maxPages: number,
  signal: AbortSignal,
): Promise<PdfSize | undefined> {
  const library = require.resolve("unpdf");
  const worker = new Worker(MEASURE, {
    eval: true,
    execArgv: [],
    workerData: { library, data: new Uint8Array(data), maxPages },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  // An error after the answer would otherwise be thrown in this thread.
  worker.on("error", () => {});
  try {
    const [size] = await once(worker, "message", {
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    return size;
  } catch {
    signal.throwIfAborted();
    return undefined;
  } finally {
    await worker.terminate();
  }
}
