export interface Output {
  write(text: string): void;
  isTTY?: boolean;
}

export interface Terminal {
  stdout: Output;
  stderr: Output;
  /** Drops control characters: a ticket's words must not be able to move the cursor or retitle the window. */
  print(text: string): void;
  printJson(value: object): void;
  /** Progress and warnings go to standard error, so that standard output holds only results. */
  note(text: string): void;
  warn(warning: string): void;
}

export function terminalOn(stdout: Output, stderr: Output): Terminal {
  return {
    stdout,
    stderr,
    print: (text) => stdout.write(`${text.replace(/[^\P{Cc}\n\t]/gu, "")}\n`),
    printJson: (value) => stdout.write(`${JSON.stringify(value)}\n`),
    note: (text) => stderr.write(`${text}\n`),
    warn: (warning) => stderr.write(`Warning: ${warning}\n`),
  };
}
