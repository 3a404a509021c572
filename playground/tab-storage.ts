import { useSyncExternalStore } from "react";

/** A value that outlives a reload, and that each tab has its own of. */
export type Stored<T> = { get(): T; set(value: T): void };

const values = new Map<string, unknown>();
const listeners = new Set<() => void>();

export function stored<T>(key: string, initial: T): Stored<T> {
  return {
    get() {
      if (!values.has(key)) values.set(key, load(key) ?? initial);
      return values.get(key) as T;
    },
    set(value) {
      values.set(key, value);
      save(key, value);
      for (const listener of listeners) listener();
    },
  };
}

export function useStored<T>(value: Stored<T>): T {
  return useSyncExternalStore(subscribe, value.get);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function load(key: string): unknown {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return undefined;
  }
}

function save(key: string, value: unknown): void {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is full or switched off. The value still lasts until the page is reloaded.
  }
}
