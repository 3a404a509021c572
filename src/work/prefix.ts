/** What every Redis key of one database starts with. */
export function redisPrefix(installation: string): string {
  return `backline:${installation.slice(0, 8)}`;
}
