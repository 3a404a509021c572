const FENCE = /^([ \t]*)(`{3,}|~{3,})[^\n`]*\n[\s\S]*?(?:^[ \t]*\2|(?![\s\S]))/;
const CODE = new RegExp(`${FENCE.source}|\`[^\`\\n]+\`|<(pre|code)\\b[\\s\\S]*?(?:</\\3>|(?![\\s\\S]))`, "gm");
/** Private-use characters, which no markup gives a meaning to. */
const HELD = /\uE001(\d+)\uE002/g;

/** Edits a text without touching its code samples, in which braces and tags are the point. */
export function outsideCode(text: string, edit: (prose: string) => string, { dedent = false } = {}): string {
  const held: string[] = [];
  const prose = text.replace(CODE, (code, indent: string | undefined) => {
    held.push(dedent && indent ? code.slice(indent.length).replaceAll(`\n${indent}`, "\n") : code);
    return `\uE001${held.length - 1}\uE002`;
  });
  return edit(prose).replace(HELD, (_, index) => held[Number(index)] ?? "");
}

export function withoutCode(text: string): string {
  return text.replace(CODE, "");
}
