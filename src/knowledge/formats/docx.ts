import { createRequire } from "node:module";
import { SetupError } from "../../common/errors.ts";
import { parsedInThread } from "./document-thread.ts";
import { fieldsFrom } from "./fields.ts";
import { fallbackFor, type Source } from "./sources.ts";

const require = createRequire(import.meta.url);
const MAX_XML_MEGABYTES = 20;

const STYLES = [
  "p.Title => h1.title:fresh",
  "p[style-name='Title'] => h1.title:fresh",
  "p[style-name^='toc '] => !",
  "p[style-name='TOC Heading'] => !",
];

const CONVERT = String.raw`async ({ mammoth, JSZip }, data) => {
  // Word keeps both an encrypted document and an old .doc in this container.
  if (data.subarray(0, 4).toString("hex") === "d0cf11e0") return { refusal: "locked" };

  // A small archive can unpack to gigabytes, so its text is counted as it comes.
  const zip = await JSZip.loadAsync(data);
  let room = ${MAX_XML_MEGABYTES}e6;
  for (const part of zip.file(/\.(?:xml|rels)$/)) {
    await new Promise((resolve, reject) => {
      const stream = part.internalStream("uint8array").on("end", resolve).on("error", reject);
      stream.on("data", ({ length }) => (room -= length) < 0 && resolve(stream.pause())).resume();
    });
    if (room < 0) return { refusal: "large" };
  }

  // The converter would show text that the author has hidden.
  const hidden = /<w:vanish(?: w:val="(?:1|true|on)")? ?\/>/;
  const [part] = zip.file(/^word\/document\d*\.xml$/);
  const xml = (await part?.async("string")) ?? "";
  if (hidden.test(xml)) {
    zip.file(part.name, xml.replace(/<w:r[ >](?:(?!<w:r[ >]).)*?<\/w:r>/gs, (run) => (hidden.test(run) ? "" : run)));
    data = await zip.generateAsync({ type: "nodebuffer" });
  }

  const options = { styleMap: ${JSON.stringify(STYLES)}, convertImage: mammoth.images.imgElement(() => ({ src: "" })) };
  return { html: (await mammoth.convertToHtml({ buffer: data }, options)).value };
}`;

const REFUSALS = {
  locked: "it has a password, or is in Word's old format. Save it as DOCX without a password",
  large: `it unpacks to over ${MAX_XML_MEGABYTES} MB of text. Split it up`,
  damaged: "it is damaged, or is not a Word document. Save it again",
};

export async function docxSource(path: string): Promise<Source> {
  const libraries = { mammoth: require.resolve("mammoth"), JSZip: require.resolve("jszip") };
  const parsed = await parsedInThread<{ html: string } | { refusal: keyof typeof REFUSALS }>(CONVERT, libraries, path);
  const result = "value" in parsed ? parsed.value : ({ refusal: "damaged" } as const);
  if ("refusal" in result) throw new SetupError(`${path} is not read: ${REFUSALS[result.refusal]}.`);

  const html = result.html
    .normalize()
    // A screenshot between two steps would start the numbering again.
    .replace(/<\/li><\/ol>((?:<p>(?:<img [^<>]*>)+<\/p>)+)<ol>/g, "$1</li>")
    .replace(/<a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g, "");
  const hasTitle = html.includes('<h1 class="title">') || html.split("<h1>").length <= 2;
  // Of several top-level headings, the first is a section's and not the document's.
  const body = hasTitle
    ? html
    : html.replace(/<(\/?)h([1-5])>/g, (_, slash, depth) => `<${slash}h${Number(depth) + 1}>`);
  return { fields: fieldsFrom([]), body, markup: "html", where: path, fallback: fallbackFor(path) };
}
