import { counted } from "../../common/words.ts";
import type { Connector } from "../../connectors/records.ts";
import type { Desk } from "../../desk/desk.ts";
import type { Settings } from "../../desk/settings.ts";
import { SHARED } from "../../knowledge/article.ts";
import { noted, ok, type Verdict, warning } from "./finding.ts";

export function checkArticles({ team, warnings }: Desk): Verdict[] {
  const countIn = (kb: string): number => team.library.articles.filter((article) => article.kb === kb).length;
  const shared = countIn(SHARED);
  const own = team.generalist.kbs.filter((kb) => kb !== SHARED && (shared === 0 || countIn(kb) > 0));
  const shelves = [
    ...own.map((kb) =>
      countIn(kb) > 0
        ? ok(`kb/${kb} has ${counted(countIn(kb), "article")}.`)
        : noted(`kb/${kb} has no articles yet. Add Markdown, HTML, text, PDF, DOCX, or a CSV or JSON export.`),
    ),
    ...(shared > 0
      ? [ok(`Every specialist reads the ${counted(shared, "article")} in ${own.length > 0 ? "kb/shared" : "kb"}.`)]
      : []),
  ];
  // An empty folder has its note above.
  return [...shelves, ...warnings.filter((text) => !text.endsWith(" has no articles.")).map(warning)];
}

export function checkApprovers({ approvers }: Settings): Verdict[] {
  if (approvers.length === 0) return [noted("None, so nobody can approve a refund. List approvers in backline.yaml.")];

  const people = new Set(approvers.flatMap(({ users }) => users)).size;
  const groups = new Set(approvers.flatMap(({ group }) => group ?? [])).size;
  const listed = ok(`The settings name ${counted(people, "member")} and ${counted(groups, "group")}.`);
  if (approvers.some(({ upTo }) => upTo === null)) return [listed];
  return [listed, noted("Each has an upTo, so nobody can approve more, or another currency. List one without it.")];
}

export async function checkConnector(name: string, connector: Connector, { settings, team }: Desk): Promise<Verdict[]> {
  await connector.check();
  const source = new Map(Object.entries(settings.connectors)).get(name);
  if (source === "sample") return [noted(`These are made-up records. Point connectors.${name} at your own.`)];
  if (source !== "stripe" || team.connectors.billing?.handlers) return [ok("It can be read.")];
  return [
    ok("It can be read."),
    noted("A person must make each approved refund. Set STRIPE_WRITE_KEY to have Backline do it."),
  ];
}
