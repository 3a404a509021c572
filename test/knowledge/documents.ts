import JSZip from "jszip";

/** Text, with its left edge, its baseline, its size and whether it is bold. */
export type Drawn = [text: string, x: number, y: number, size?: number, bold?: boolean];

/** A Letter-sized PDF. The reader rebuilds the table of offsets that it lacks. */
export function pdfOf(pages: Drawn[][], trailer = ""): Buffer {
  const font = (name: string) => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} >>`;
  const resources = `<< /Font << /R ${font("Helvetica")} /B ${font("Helvetica-Bold")} >> >>`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${pages.map((_, index) => `${3 + index * 2} 0 R`).join(" ")}] /Count ${pages.length} >>`,
    ...pages.flatMap((page, index) => {
      const drawing = page
        .map(([text, x, y, size = 10, bold]) => `BT /${bold ? "B" : "R"} ${size} Tf ${x} ${y} Td (${text}) Tj ET`)
        .join("\n");
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${4 + index * 2} 0 R /Resources ${resources} >>`,
        `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<< /Root 1 0 R ${trailer} >>\n%%EOF\n`);
}

const OFFICE = "http://schemas.openxmlformats.org";
const NAMESPACES = Object.entries({
  w: "wordprocessingml/2006/main",
  r: "officeDocument/2006/relationships",
  wp: "drawingml/2006/wordprocessingDrawing",
  a: "drawingml/2006/main",
  pic: "drawingml/2006/picture",
})
  .map(([prefix, path]) => `xmlns:${prefix}="${OFFICE}/${path}"`)
  .join(" ");

export const run = (text: string, format = "") =>
  `<w:r><w:rPr>${format}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (runs: string, format = "") => `<w:p><w:pPr>${format}</w:pPr>${runs}</w:p>`;
export const styled = (style: string, text: string) => paragraph(run(text), `<w:pStyle w:val="${style}"/>`);
export const step = (runs: string) => paragraph(runs, '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>');
export const picture = (alt: string) =>
  `<w:r><w:drawing><wp:inline><wp:docPr descr="${alt}"/><a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip r:embed="p"/></pic:blipFill></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>`;

export function docxOf(...parts: string[]): Promise<Buffer> {
  return new JSZip()
    .file("word/document.xml", `<w:document ${NAMESPACES}><w:body>${parts.join("")}</w:body></w:document>`)
    .file(
      "word/numbering.xml",
      `<w:numbering ${NAMESPACES}><w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num></w:numbering>`,
    )
    .file(
      "word/_rels/document.xml.rels",
      `<Relationships xmlns="${OFFICE}/package/2006/relationships"><Relationship Id="p" Type="image" Target="p.png"/></Relationships>`,
    )
    .generateAsync({ type: "nodebuffer", compression: "DEFLATE" });
}
