import { createRequire } from "node:module";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { RetryLater, SetupError } from "../common/errors.ts";
// Each command loads its own modules, so that --help and `tickets` do not wait for Slack's and Anthropic's.
import { CONTENDERS, type Contender } from "../compare/evaluation.ts";
import { MODES } from "../ticket/plans/index.ts";
import type { Host } from "./host.ts";

const { version } = createRequire(import.meta.url)("backline/package.json");

/** Runs the command that the arguments name, and gives its exit code. */
export async function runCommand(args: readonly string[], host: Host): Promise<number> {
  let exitCode = 0;
  const program = new Command("backline")
    .description("A support team's second line, in Slack.")
    .version(version)
    .showHelpAfterError("Add --help to see the options.")
    .configureOutput({ writeOut: (text) => host.stdout.write(text), writeErr: (text) => host.stderr.write(text) })
    .exitOverride();
  addBotCommands(program, host, (code) => {
    exitCode = code;
  });
  addAskingCommands(program, host);
  addRecordCommands(program, host);
  addArticleCommands(program, host);

  return program.parseAsync(args, { from: "user" }).then(
    () => exitCode,
    (error) => exitCodeFor(error, host),
  );
}

function exitCodeFor(error: unknown, { note, outputClosed }: Host): number {
  // Commander has already printed its help or its complaint.
  if (error instanceof CommanderError) return error.exitCode;
  const interrupted = error instanceof Error && error.name === "AbortError";
  if (interrupted && outputClosed.aborted) return 0;
  if (!interrupted && !(error instanceof SetupError || error instanceof RetryLater)) throw error;
  note(interrupted ? "Interrupted." : `Error: ${error.message}`);
  return interrupted ? 130 : 1;
}

function command(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option("--desk <dir>", "the desk's folder", ".");
}

/** A command that runs the bot on throwaway data, for the sample company unless a desk is named. */
function trial(program: Command, name: string, description: string, deskDefault: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--desk <dir>", `the desk's folder (default: ${deskDefault})`)
    .option("--port <number>", "the playground's port on this machine (default: any that is free)", portNumber)
    .addOption(engineOption("rules"));
}

function engineOption(fallback: string): Option {
  return new Option("--engine <name>", `who investigates (default: ${fallback})`).choices(["claude", "rules"]);
}

const BY_KEY = "claude when ANTHROPIC_API_KEY is set, else rules";

function positiveNumber(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number above zero, such as 2.50.");
}

/** Zendesk's search gives no more. */
const MAX_SOLVED_TICKETS = 1_000;

function ticketCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_SOLVED_TICKETS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_SOLVED_TICKETS}.`);
}

function contenders(text: string): Contender[] {
  const { data } = z.array(z.enum(CONTENDERS)).safeParse(text.toLowerCase().match(/\w+/g));
  if (data) return [...new Set(data)];
  throw new InvalidArgumentError(`Choose from ${CONTENDERS.join(", ")}.`);
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number up to 65535.");
}

function addBotCommands(program: Command, host: Host, setExitCode: (code: number) => void): void {
  trial(
    program,
    "demo",
    "run the sample tickets through the real bot and a local Slack, then open the playground",
    "the sample company",
  )
    .option("--once", "exit after the sample tickets, as it does when there is no terminal")
    .action(async (options) => (await import("./commands/demo.ts")).demoCommand(options, host));

  trial(
    program,
    "playground",
    "try the bot in a browser, with a local Slack and throwaway data",
    "this folder if it has a kb folder, else the sample company",
  ).action(async (options) => (await import("./commands/playground.ts")).playgroundCommand(options, host));

  command(program, "init", "write a new desk, leaving any file that is there as it is").action(async (options) =>
    (await import("./commands/init.ts")).initCommand(options, host),
  );

  command(program, "doctor", "check the desk and each service that it is set up to use")
    .option("--json", "print one line of JSON for each finding")
    .action(async (options) => setExitCode(await (await import("./commands/doctor.ts")).doctorCommand(options, host)));

  command(program, "start", "run the bot in Slack")
    .addOption(
      new Option("--role <name>", "take events from Slack, do the work, or both")
        .choices(["all", "slack", "worker"])
        .default("all"),
    )
    .addOption(engineOption(BY_KEY))
    .action(async (options) => (await import("./commands/start.ts")).startCommand(options, host));
}

function addAskingCommands(program: Command, host: Host): void {
  command(program, "ask [text...]", "run tickets without Slack, until each is answered or escalated")
    .option("--file <path>", "JSON Lines or CSV, with id and text")
    .option("--plan <path>", "a plan of tasks, as JSON or YAML, to run in place of triage's")
    .addOption(
      new Option(
        "--mode <name>",
        "triage and specialists, one generalist, or every specialist (default: the desk's)",
      ).choices(MODES),
    )
    .addOption(engineOption(BY_KEY))
    .option("--json", "print one line of JSON for each ticket")
    .action(async (words, options) => (await import("./commands/ask.ts")).askCommand(words, options, host));

  command(program, "eval [file]", "run a gold set as a team, as one agent and with every specialist, and compare them")
    .addOption(
      new Option(
        "--helpdesk <count>",
        "in place of a file, the helpdesk's last solved tickets, scored against the agents' replies",
      )
        .argParser(ticketCount)
        .conflicts(["record", "replay"]),
    )
    .addOption(engineOption(BY_KEY))
    .option("--max-usd <dollars>", "with Claude, the most that the whole run may spend", positiveNumber, 5)
    .option("--modes <names>", `which of ${CONTENDERS.join(", ")} to run, with commas between`, contenders, [...MODES])
    .option("--record <path>", "save every model call to this file")
    .addOption(
      new Option("--replay <path>", "take every model reply from such a file, with no key").conflicts("record"),
    )
    .option("--json", "print the results as one line of JSON")
    .action(async (file, options) => (await import("./commands/eval.ts")).evalCommand(file, options, host));
}

function addRecordCommands(program: Command, host: Host): void {
  command(program, "report", "print the weekly report, for the week so far")
    .option("--last-week", "for the last whole week instead")
    .option("--post", "also post it in the reports channel")
    .option("--json", "print it as one line of JSON")
    .action(async (options) => (await import("./commands/report.ts")).reportCommand(options, host));

  command(program, "tickets [words...]", "list tickets, newest first, or find them by words or a number")
    .option("--customer <name>", "only those of a customer, by name, id or email")
    .option("--status <status>", "open, working, escalated, answered, resolved or cancelled")
    .option("--since <date>", "opened on or after a day, such as 2026-12-01, yesterday or 7d")
    .option("--until <date>", "opened on or before a day")
    .option("--json", "print one line of JSON for each ticket")
    .action(async (words, options) => (await import("./commands/read.ts")).ticketsCommand({ ...options, words }, host));

  command(program, "show <id>", "print one ticket with its timeline")
    .option("--json", "print one line of JSON")
    .action(async (id, options) => (await import("./commands/read.ts")).showCommand(id, options, host));

  command(program, "audit", "print every decision and action as CSV")
    .option("--actions", "print one row for each action, with what became of it")
    .action(async (options) => (await import("./commands/audit.ts")).auditCommand(options, host));

  command(program, "erase [id]", "remove a ticket's text for good, keeping its cost and who approved what")
    .option("--customer <id-or-email>", "every ticket of this customer, in place of one id")
    .option("--dry-run", "list the tickets, and erase nothing")
    .action(async (id, options) => (await import("./commands/erase.ts")).eraseCommand(id, options, host));
}

function addArticleCommands(program: Command, host: Host): void {
  const kb = program
    .command("kb")
    .description("search and sync the articles, and manage those saved from resolved tickets");

  command(kb, "search <query...>", "show the passages that each specialist would find")
    .option("--specialist <name>", "only this specialist")
    .option("--json", "print one line of JSON for each passage")
    .action(async (words, options) => (await import("./commands/kb-search.ts")).searchCommand(words, options, host));

  command(kb, "sync", "copy the helpdesk's help centre, for every specialist and worker")
    .option("--json", "print the counts as one line of JSON")
    .action(async (options) => (await import("./commands/kb-sync.ts")).syncCommand(options, host));

  command(kb, "list", "list the saved articles, then the synced ones")
    .option("--json", "print one line of JSON for each article")
    .action(async (options) => (await import("./commands/kb.ts")).listCommand(options, host));

  command(kb, "export <dir>", "write each as Markdown, to DIR/KB/ID.md").action(async (dir, options) =>
    (await import("./commands/kb.ts")).exportCommand(dir, options, host),
  );

  command(kb, "remove <id>", "remove a saved article, at once for every worker").action(async (id, options) =>
    (await import("./commands/kb.ts")).removeCommand(id, options, host),
  );
}
