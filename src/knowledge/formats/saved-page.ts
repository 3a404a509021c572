import { compile, selectAll as select } from "css-select";
import { type AnyNode, type Element, isTag, type ParentNode } from "domhandler";
import { escapeText } from "entities";
import { DomUtils, parseDocument } from "htmlparser2";
import { dayOf } from "./dates.ts";

const selector = (css: string) => compile<AnyNode, Element>(css);
const selectAll = select<AnyNode, Element>;

/** Where Confluence, Zendesk, Freshdesk, Help Scout, Intercom and Docusaurus put an article's own text. */
const BODIES = [
  "#main-content.wiki-content",
  "[itemprop=articleBody]",
  ".article-body, .article__body, .article_body",
  ".fw-content--single-article",
  "#fullArticle",
  ".theme-doc-markdown",
].map(selector);
const ARTICLE = selector("article");
const MAINS = ["main", "[role=main]", "#main-content"].map(selector);

const CONTROLS = selector(`
  [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=dialog], [role=alertdialog], dialog,
  [role=complementary], form, .hash-link, .headerlink, .skip-link, .skip-navigation, .toc-macro, .expand-control-icon,
  .plugin_attachments_container
`);
/** Inside an article these hold its introduction and its notes. Outside, they are the site's. */
const SURROUNDINGS = selector("aside, body > header, header:not(:has(h2, h3, h4))");
const BOX = /^(?:div|section|aside|ul|ol|p|header)$/;
/** What themes call the boxes around an article, as a class or an id. */
const FURNITURE = new RegExp(
  `^(?:(?:article|page|post|site|docs?|theme-doc)[-_]{0,2})?(?:${[
    "breadcrumbs?",
    "comments",
    "footer",
    "sidebar",
    "navbar",
    "toc",
    "table-of-contents",
    "related(?:[-_]?(?:articles|posts|links))?",
    "relatives",
    "recent-articles",
    "votes?",
    "ratings?",
    "feedback",
    "share",
    "subscribe",
    "author",
    "byline",
    "meta(?:data)?",
    "cookie[-_]?(?:banner|bar|consent|notice)",
  ].join("|")})(?:[-_]{1,2}(?:section|container|wrapper|widget|area|list|box))?$`,
  "i",
);

const H1 = selector("h1");
const HEADINGS = selector("h1, h2, h3");
const PROPERTY_ROWS = selector('table[class="properties"] tr');

export interface Page {
  fields: [string, unknown][];
  title: string | undefined;
  body: string;
}

/** What a whole page says about itself, and its content without the site around it. Undefined for a Confluence space's index. */
export function readPage(html: string): Page | undefined {
  const page = parseDocument(html, { withStartIndices: true, withEndIndices: true });
  const isConfluence = html.includes("aui-page-panel") && selectAll("#main-header #title-heading", page).length > 0;
  if (isConfluence && selectAll(".wiki-content", page).length === 0) return undefined;

  const body = onlyMatch(BODIES, page);
  const article = body ?? mainArticle(page);
  const content = article ?? onlyMatch(MAINS, page) ?? page;
  const inside = selectAll(H1, content)[0];
  // A helpdesk puts the title above the body, whose own <h1> is then a section's.
  const above = body && selectAll(H1, page).findLast(({ startIndex }) => Number(startIndex) < Number(body.startIndex));
  const isTitleAbove = above && (!inside || isConfluence || shareArticle(above, content));
  const heading = isTitleAbove ? above : inside;

  const dropped = furnitureIn(content, { heading, isArticle: article !== undefined });
  const named =
    words(heading?.children.filter((node) => !isTag(node) || !CONTROLS(node)) ?? []) ||
    words(tags("title", page).slice(0, 1));
  const title = isConfluence ? withoutSpaceName(named, page) : named;
  return {
    fields: [...fieldsOf(page), ...(isConfluence ? confluenceDate(page) : [])],
    title: title || undefined,
    body: (isTitleAbove ? `<h1>${escapeText(title)}</h1>` : "") + sourceWithout(dropped, content, html),
  };
}

function tags(name: string, within: ParentNode): Element[] {
  return DomUtils.getElementsByTagName(name, within.children);
}

function words(nodes: AnyNode[]): string {
  return DomUtils.textContent(nodes)
    .replace(/[\s\u200b]+/g, " ")
    .trim();
}

function onlyMatch(selectors: typeof BODIES, page: ParentNode): Element | undefined {
  return selectors.map((test) => selectAll(test, page)).find((found) => found.length === 1)?.[0];
}

/** Comments and teasers are articles too, but only the page's own has its title. */
function mainArticle(page: ParentNode): Element | undefined {
  const articles = selectAll(ARTICLE, page);
  const titled = articles.length === 1 ? articles : articles.filter((article) => selectAll(H1, article).length > 0);
  return titled.length === 1 ? titled[0] : undefined;
}

function ancestorsOf(node: AnyNode | undefined): ParentNode[] {
  return node?.parent ? [node.parent, ...ancestorsOf(node.parent)] : [];
}

/** A site's logo is often an <h1> too, but it is outside the <article> or <main>. */
function shareArticle(heading: Element, body: ParentNode): boolean {
  const around = ancestorsOf(body);
  return ancestorsOf(heading).some(
    (node) => isTag(node) && /^(?:article|main)$/.test(node.name) && around.includes(node),
  );
}

function furnitureIn(
  content: ParentNode,
  { heading, isArticle }: { heading?: Element; isArticle: boolean },
): Element[] {
  const holdsTitle = new Set<AnyNode>(ancestorsOf(heading));
  function isFurniture(element: Element): boolean {
    // Some servers wrap the whole page in a form.
    if (element.name === "form")
      return selectAll(HEADINGS, element).length === 0 && (isArticle || heading !== undefined);
    if (CONTROLS(element) || (!isArticle && SURROUNDINGS(element))) return true;
    // Site generators make a section's id from its heading, so there it may be any word.
    const { class: classes = "", id = "" } = element.attribs;
    const names = [...classes.split(/\s+/), element.name === "section" || /\bsection\b/.test(classes) ? "" : id];
    return BOX.test(element.name) && names.some((name) => FURNITURE.test(name));
  }
  const within = ({ children }: ParentNode): Element[] =>
    children.filter(isTag).flatMap((child) => (!holdsTitle.has(child) && isFurniture(child) ? [child] : within(child)));
  return within(content);
}

/** The source is cut and not written afresh, which would escape the quotes and brackets in template tags. */
function sourceWithout(dropped: readonly Element[], content: ParentNode, html: string): string {
  const [start, end] = isTag(content) ? [Number(content.startIndex), Number(content.endIndex) + 1] : [0, html.length];
  const starts = [start, ...dropped.map(({ endIndex }) => Number(endIndex) + 1)];
  return starts.map((from, index) => html.slice(from, dropped[index]?.startIndex ?? end)).join("");
}

function fieldsOf(page: ParentNode): [string, unknown][] {
  // Notion puts each of a property's choices in an element of its own, with nothing between them.
  const choices = (row: Element): string =>
    tags("td", row)
      .flatMap(({ children }) => children.map((child) => words([child])))
      .filter(Boolean)
      .join(", ");
  const metas = tags("meta", page).map(({ attribs }) => [attribs.name ?? attribs.property, attribs.content]);
  // A crawler obeys every one of these tags, and not only the first.
  const robots = metas.flatMap(([name, rules]) => (name?.toLowerCase() === "robots" ? [rules] : []));
  return [
    ["robots", robots.join(",")],
    ...tags("link", page).map(({ attribs }) => [attribs.rel === "canonical" ? "canonical" : "", attribs.href]),
    ...metas,
    ...selectAll(PROPERTY_ROWS, page).map((row) => [words(tags("th", row)), choices(row)]),
  ].flatMap(([name, value]): [string, unknown][] => (name ? [[name, value]] : []));
}

/** Confluence writes "Space : Title", and either may hold a colon of its own. */
function withoutSpaceName(title: string, page: ParentNode): string {
  const space = `${words(selectAll("#breadcrumbs li", page).slice(0, 1))} : `;
  return title.startsWith(space) ? title.slice(space.length) : title.replace(/^.*? : /, "");
}

function confluenceDate(page: ParentNode): [string, unknown][] {
  return [["lastmodified", dayOf(words(selectAll(".page-metadata", page)))]];
}
