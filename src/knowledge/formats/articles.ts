import { z } from "zod";
import { SetupError } from "../../common/errors.ts";
import { oneLine } from "../../common/words.ts";
import type { Article } from "../article.ts";
import { type Block, passagesOf, textBlocks, withoutHeading } from "../passages.ts";
import { policyIn } from "../policies.ts";
import { withoutCode } from "./code-spans.ts";
import { dateOf, idFromTitle, idOf, isDraft, isInternal, NAMES, textOf, urlOf } from "./fields.ts";
import { htmlBlocks } from "./html.ts";
import { markdownBlocks } from "./markdown.ts";
import { blocksFrom } from "./marks.ts";
import type { Markup, Source } from "./sources.ts";
import { looksLikeMdx, withoutDirectives, withoutJsx } from "./templates/components.ts";
import { type Template, withoutTemplates } from "./templates/liquid.ts";

/** Some 80,000 words. The Markdown reader slows sharply on much more. */
const MAX_CHARACTERS = 500_000;
const MAX_TITLE = 300;
/** A picture stored in the page itself can be most of its size. */
const INLINE_IMAGE = /data:[\w/+.-]+;base64,[\w+/=]+/g;

const Needs = z.record(z.string(), z.string());
const Actions = z.array(z.string());

/** No article for a draft or a table of contents. A `problem` did not stop it loading. */
export async function articleFrom(
  source: Source,
  kb: string,
  lookUp: Template["lookUp"],
): Promise<{ article?: Article; problem?: string }> {
  const { fields, markup, where, fallback } = source;
  if (isDraft(fields, where)) return {};
  const body = source.body.replace(INLINE_IMAGE, "");
  if (body.length > MAX_CHARACTERS) {
    throw new SetupError(`${where} is over ${MAX_CHARACTERS.toLocaleString("en-US")} characters. Split it up.`);
  }

  const versions = fields.get("versions");
  const template = {
    lookUp,
    version: versions instanceof Object && !Array.isArray(versions) ? Object.keys(versions)[0] : undefined,
  };
  const field = async (names: readonly string[]): Promise<string> =>
    (await withoutTemplates(textOf(fields, names) ?? "", template)).trim();

  const blocks = await blocksOf(body, markup, template);
  const { heading, rest } = withoutHeading(blocks);
  if (rest.every(({ picture }) => picture)) {
    if (fields.has("children") || /^_?index$/i.test(fallback?.id ?? "")) return {};
    throw new SetupError(`${where} has no text${rest.length > 0 ? ", only pictures" : ""}.`);
  }
  // In a file, `name` and `question` mean other things.
  const given = await field(fallback ? ["title"] : NAMES.title);
  const title = oneLine(given || heading || fallback?.title || "", MAX_TITLE);
  if (!title) throw new SetupError(`${where} has no title.`);

  // An export's body has no title in it, so a heading at its top is the first section's.
  const content = fallback || heading === title ? rest : blocks;
  const intro = await blocksOf(textOf(fields, ["intro"]) ?? "", "markdown", template);
  const { updatedAt, problem } = dateOf(fields, where);
  const rules = policyIn(fields, where);
  const article: Article = {
    kb,
    id: idOf(fields, where) ?? fallback?.id ?? idFromTitle(title),
    title,
    passages: passagesOf([...intro, ...content]),
    url: urlOf(fields),
    slug: textOf(fields, ["slug"]),
    updatedAt,
    internal: source.internal || isInternal(fields, `${title}\n${heading ?? ""}`, where) || undefined,
    question: (await field(["question", "description"])) || undefined,
    translationOf: source.translationOf,
    author: textOf(fields, ["savedby"]),
    // Other tools use these two names for other things, so another shape is no fault.
    needs: Needs.safeParse(fields.get("needs")).data,
    actions: Actions.safeParse(fields.get("actions")).data,
    policy: rules.policy,
  };
  return { article, problem: source.problem ?? problem ?? rules.problem };
}

async function blocksOf(body: string, markup: Markup, template: Template): Promise<Block[]> {
  if (body === "") return [];
  if (markup === "marked") return blocksFrom(body.split("\n\n"));
  // JSX goes first, because its `style={{ … }}` would pass for a template's value.
  const isMdx = markup === "mdx" || (markup === "markdown" && looksLikeMdx(withoutCode(body)));
  const text = await withoutTemplates(isMdx ? withoutJsx(body) : body, template);
  if (markup === "html") return htmlBlocks(text);
  return markup === "text" ? textBlocks(text) : markdownBlocks(withoutDirectives(text));
}
