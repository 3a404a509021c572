import Fraction from "fraction.js";
import jsep from "jsep";
import { z } from "zod";
import { DAY_MS, formatDay } from "../../common/dates.ts";
import { listed, oneLine } from "../../common/words.ts";
import { formatMoney, money } from "../../ticket/actions/index.ts";
import { calculationFact, type Fact } from "../../ticket/facts/index.ts";
import { numbersIn, rounded } from "./numbers.ts";

const MAX_CALCULATIONS = 12;
const MAX_EXPRESSION_LENGTH = 200;
/** What converts one unit into another, which no source needs to give. */
const CONVERSIONS = [1, 7, 12, 24, 28, 29, 30, 31, 52, 60, 100, 365, 366];

// Items end with a short field, because a list may stop early when its items end in free text.
export const Calculations = z.array(
  z.object({
    what: z.string().describe('What the result is, in a few words with no digits, such as "Four extra seats a month".'),
    expression: z
      .string()
      .describe(
        'Plain numbers with + - * / and brackets, such as "4 * 12" or "499 * 10 / 100". days("2026-03-01", "2026-03-22") counts the days between two dates. Each number or date must come from an observation that you cite, the ticket, today or an earlier result, apart from unit conversions such as 100, 24 and the days in a month.',
      ),
    unit: z.string().describe('A currency code such as "usd" for money. Otherwise the unit, such as "days" or "%".'),
  }),
);
type Calculation = z.infer<typeof Calculations>[number];

interface Inputs {
  facts: readonly Fact[];
  ticketText: string;
  now: Date;
}

class BadCalculation extends Error {}

/** Works each calculation out exactly. Each becomes a fact that shows its working, which later ones may use. */
export function calculate(calculations: readonly Calculation[], inputs: Inputs): { facts: Fact[]; faults: string[] } {
  if (calculations.length > MAX_CALCULATIONS)
    return { facts: [], faults: [`Give at most ${MAX_CALCULATIONS} calculations.`] };

  const evaluate = evaluator(inputs);
  const facts: Fact[] = [];
  const faults: string[] = [];
  for (const { what, expression, unit } of calculations) {
    try {
      const { result, claimed } = evaluate(expression);
      const working = `${oneLine(expression, MAX_EXPRESSION_LENGTH).replaceAll("*", "×")} = ${inUnit(result, unit)}`;
      const caveat = claimed.length > 0 ? ` It rests on ${listed(claimed)}, which only the ticket gives.` : "";
      facts.push(calculationFact(`${labelOf(what)}${working}.${caveat}`));
    } catch (error) {
      if (!(error instanceof BadCalculation)) throw error;
      faults.push(`The calculation "${oneLine(expression, MAX_EXPRESSION_LENGTH)}" ${error.message}`);
    }
  }
  return { facts, faults };
}

/** A label is the model's own words, so one that holds a figure is left out: it would pass for a source. */
function labelOf(what: string): string {
  return /[\d@/]|\.\S/.test(what) || what.trim() === "" ? "" : `${oneLine(what.trim(), 100)}: `;
}

function inUnit(result: Fraction, unit: string): string {
  const code = unit.trim().toUpperCase();
  if (Intl.supportedValuesOf("currency").includes(code)) return formatMoney(money(rounded(result), code.toLowerCase()));
  // Only letters, so that a unit cannot bring in a figure of its own.
  const name = /^(?:%|[\p{L} ]{1,20})$/u.test(unit.trim()) ? unit.trim() : "";
  return `${rounded(result)}${name === "%" ? "" : " "}${name}`.trim();
}

/** `claimed` lists the inputs that only the ticket gives, including those behind an earlier result. */
function evaluator({
  facts,
  ticketText,
  now,
}: Inputs): (expression: string) => { result: Fraction; claimed: string[] } {
  const cited = facts.map(({ value }) => value).join("\n");
  const [onRecord, inTicket] = [new Set(numbersIn(cited)), new Set(numbersIn(ticketText))];
  const results = new Map<number, string[]>();
  let claimed: string[] = [];

  function number(value: number): Fraction {
    const behind = results.get(value);
    if (behind) claimed.push(...behind);
    else if (inTicket.has(value) && !onRecord.has(value)) claimed.push(String(value));
    else if (!onRecord.has(value) && !CONVERSIONS.includes(value))
      throw new BadCalculation(
        `uses ${value}, which is in neither the ticket, an earlier result nor anything that you cite.`,
      );
    return new Fraction(value);
  }

  function day(node: jsep.Expression): number {
    const { data: iso } = z.iso.date().safeParse(node.value);
    if (!iso) throw new BadCalculation('needs dates in quotes, such as "2026-03-01".');
    const date = new Date(iso);
    const isKnown =
      iso === now.toISOString().slice(0, 10) || cited.includes(formatDay(date, "UTC")) || cited.includes(iso);
    // A customer writes a date in any way, so its day of the month is all that can be looked for.
    if (!isKnown && !inTicket.has(date.getUTCDate()))
      throw new BadCalculation(`uses ${iso}, which is neither today, in the ticket nor in anything that you cite.`);
    if (!isKnown) claimed.push(iso);
    return date.getTime() / DAY_MS;
  }

  function valueAt(expression: jsep.Expression): Fraction {
    const node = expression as jsep.CoreExpression;
    if (node.type === "Literal" && typeof node.value === "number" && Number.isFinite(node.value))
      return number(node.value);
    if (node.type === "CallExpression" && node.callee.name === "days" && node.arguments.length === 2) {
      const [from = 0, to = 0] = node.arguments.map(day);
      return new Fraction(to - from);
    }
    const operation = node.type === "BinaryExpression" && OPERATIONS.get(node.operator);
    if (!operation) throw new BadCalculation("may hold only plain numbers, + - * /, brackets and days().");

    const [left, right] = [valueAt(node.left), valueAt(node.right)];
    if (operation === "div" && right.equals(0)) throw new BadCalculation("divides by zero.");
    return left[operation](right);
  }

  return (expression) => {
    claimed = [];
    const result = valueAt(parsed(expression));
    const behind = [...new Set(claimed)];
    results.set(rounded(result), behind);
    return { result, claimed: behind };
  };
}

const OPERATIONS = new Map<string, "add" | "sub" | "mul" | "div">([
  ["+", "add"],
  ["-", "sub"],
  ["*", "mul"],
  ["/", "div"],
]);

function parsed(expression: string): jsep.Expression {
  if (expression.length > MAX_EXPRESSION_LENGTH) throw new BadCalculation("is too long. Split it into steps.");
  try {
    return jsep(expression.replaceAll("×", "*").replaceAll("÷", "/"));
  } catch (cause) {
    throw new BadCalculation("cannot be read. Use plain numbers, with no currency signs or units.", { cause });
  }
}
