/** Only a command that the app has registered is one. Other words that start with a slash, such as a path, are not. */
export function commandIn(words: string, known: readonly string[]): { command: string; text: string } | undefined {
  const [, first = "", text = ""] = words.match(/^(\S+)\s*(.*)$/s) ?? [];
  const command = first.toLowerCase();
  return known.includes(command) ? { command, text } : undefined;
}
