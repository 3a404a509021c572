import { createRequire } from "node:module";
import { SetupError } from "../../../common/errors.ts";
import { listed } from "../../../common/words.ts";
import { parsedInThread } from "../document-thread.ts";
import { fieldsFrom } from "../fields.ts";
import { fallbackFor, type Source } from "../sources.ts";
import { linesOf, type PdfPage, withoutRunningLines } from "./lines.ts";
import { paragraphsOf } from "./paragraphs.ts";

const require = createRequire(import.meta.url);
const MAX_PAGES = 500;
const MAX_PAGES_NAMED = 10;

/** Positions are measured from the top left of the page as it is shown. */
const EXTRACT = `async ({ unpdf }, data) => {
  const pdf = await unpdf.getDocumentProxy(new Uint8Array(data), { verbosity: 0 });
  try {
    if (pdf.numPages > ${MAX_PAGES}) return undefined;
    const pages = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const view = page.getViewport({ scale: 1 });
      const { items, styles } = await page.getTextContent();
      const runs = items.filter(({ str }) => str?.trim()).map(({ str, width, transform, fontName }) => {
        const [left, y] = view.convertToViewportPoint(transform[4], transform[5]);
        const size = Math.round(Math.hypot(transform[2], transform[3]) * 2) / 2;
        const font = styles[fontName]?.fontFamily === "monospace" ? "monospace" : fontName;
        return { text: str, left, right: left + width, y, size, font };
      });
      pages.push({ width: view.width, height: view.height, runs });
    }
    return pages;
  } finally {
    await pdf.loadingTask.destroy();
  }
}`;

export async function pdfSource(path: string): Promise<Source> {
  const refusal = (cause: string): SetupError => new SetupError(`${path} is not read: ${cause}.`);
  const parsed = await parsedInThread<PdfPage[] | undefined>(EXTRACT, { unpdf: require.resolve("unpdf") }, path);
  if ("failure" in parsed) {
    if (parsed.failure.name === "PasswordException") throw refusal("it has a password. Save it without one");
    throw refusal("it is damaged, or is not a PDF. Save it again");
  }
  if (!parsed.value) throw refusal(`it is over ${MAX_PAGES} pages. Split it up`);

  const { pages, margins } = withoutRunningLines(parsed.value.map(linesOf));
  const empty = pages.flatMap((lines, index) => (lines.length === 0 ? [String(index + 1)] : []));
  if (empty.length === pages.length)
    throw refusal("it has no text, so it may be a scan. Run text recognition (OCR) on it");

  const which =
    empty.length > MAX_PAGES_NAMED ? `${empty.length} pages` : `page${empty.length > 1 ? "s" : ""} ${listed(empty)}`;
  return {
    // A stamp such as "Confidential" in the header or footer marks it as a label would.
    fields: fieldsFrom([["labels", margins.flatMap((line) => line.split(/ [-–—·•] /))]]),
    body: paragraphsOf(pages).join("\n\n").normalize(),
    markup: "marked",
    where: path,
    fallback: fallbackFor(path),
    problem:
      empty.length > 0
        ? `${path} is loaded without ${which}, where it has no text. A scan needs text recognition (OCR).`
        : undefined,
  };
}
