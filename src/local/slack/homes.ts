import { z } from "zod";
import type { Answer, Arguments } from "./api/arguments.ts";
import { acceptView } from "./api/views.ts";
import { Home } from "./block-kit/blocks.ts";
import type { Changes } from "./changes.ts";
import { newId, type Person, personOf } from "./ids.ts";
import { parseOrRefuse, Refusal } from "./refusal.ts";
import type { Timeline } from "./timeline.ts";
import type { HomeView } from "./types.ts";

const PublishArguments = z.object({ user_id: z.string().startsWith("U"), hash: z.string().optional() });

/** Each person's Home tab, as the app last published it. */
export class Homes {
  readonly #byUser = new Map<string, HomeView>();
  readonly #changes: Changes;

  constructor(changes: Changes) {
    this.#changes = changes;
  }

  of(user: string): HomeView | undefined {
    return this.#byUser.get(user);
  }

  find(viewId: string): { view: HomeView; person: Person } | undefined {
    const found = [...this.#byUser].find(([, view]) => view.id === viewId);
    return found && { person: personOf(found[0]), view: found[1] };
  }

  publish(args: Arguments): Answer {
    const { user_id, hash } = parseOrRefuse(PublishArguments, args);
    const previous = this.of(user_id);
    if (hash && hash !== previous?.hash) throw new Refusal("hash_conflict");

    const view = acceptView(Home, args.view, previous?.id ?? newId("V"));
    this.#byUser.set(user_id, view);
    this.#changes.announce();
    return { view };
  }
}

export async function openHome(parts: Timeline & { homes: Homes; changes: Changes }, user: string): Promise<HomeView> {
  const { workspace, courier, homes, changes } = parts;
  const previous = homes.of(user);
  await courier.deliverWithRetries({
    type: "app_home_opened",
    user,
    channel: user.replace(/^U/, "D"),
    tab: "home",
    ...(previous && { view: previous }),
    event_ts: workspace.nextTs(),
  });
  return changes.until(() => homes.of(user) !== previous && homes.of(user));
}
