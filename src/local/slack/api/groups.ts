import { z } from "zod";
import { parseOrRefuse, Refusal } from "../refusal.ts";
import type { Answer, Arguments } from "./arguments.ts";

const ListArguments = z.object({ usergroup: z.string() });

export class Groups {
  readonly #members = new Map<string, string[]>();

  set(id: string, users: readonly string[]): void {
    this.#members.set(id, [...users]);
  }

  members(args: Arguments): Answer {
    const users = this.#members.get(parseOrRefuse(ListArguments, args).usergroup);
    if (!users) throw new Refusal("no_such_subteam");
    return { users };
  }
}
