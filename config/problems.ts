/** The way from the top of a file to one value: keys and list positions. */
export type Path = readonly (string | number)[];

/** One mistake in a user's file. */
export interface Problem {
  readonly file: string;
  readonly line: number;
  readonly field: string;
  readonly message: string;
  readonly remedy: string;
}

/** A failure that the user can act on. It is printed without a stack trace. */
export class UserError extends Error {
  // Node itself prints the error when a user's own app does not catch it.
  override stack = this.message;
}

const MOST_SHOWN = 200;

/** Every mistake found in a set of files. */
export class InputError extends UserError {
  constructor(readonly problems: readonly Problem[]) {
    const sorted = problems.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
    const count = problems.length === 1 ? '1 problem' : `${problems.length} problems`;
    const cut = problems.length > MOST_SHOWN ? `, of which the first ${MOST_SHOWN} are shown` : '';
    super([...sorted.slice(0, MOST_SHOWN).map(describe), `${count}${cut}.`].join('\n'));
    // The message holds them already, and Node would print them again.
    Object.defineProperty(this, 'problems', { enumerable: false });
  }
}

function describe({ file, line, field, message, remedy }: Problem): string {
  return `${file}:${line}: ${field ? `${field}: ` : ''}${message}\n    ${remedy}`;
}

export function fieldName(path: Path): string {
  return path
    .map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step))
    .join('');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
