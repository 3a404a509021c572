import { createContext, use } from "react";
import type { Action, Outcome, Snapshot } from "../src/local/playground/protocol.ts";

/** What the acting person sees, and their way to act. `act` never rejects: it shows any problem itself. */
export type Session = Snapshot & { act(action: Action): Promise<Outcome>; warn(problem: string): void };

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a SessionContext above it.");
  return session;
}
