const MINUTE_MS = 60_000;

export interface Wait {
  /** What is awaited, as in "Waiting for the workers". */
  readonly goal: string;
  /** A duration such as `1h30m`. */
  readonly timeout?: string;
  /** How far it is, or what is in the way. */
  readonly progress?: () => string | undefined;
}

export function waitingLine({ goal, timeout, progress }: Wait, since: number): string {
  const minutes = Math.round((Date.now() - since) / MINUTE_MS);
  const soFar = minutes > 0 ? ` (${minutes}m${timeout ? ` of at most ${timeout}` : ''})` : '';
  const state = progress?.();
  return `Waiting for ${goal}${soFar}${state ? `: ${state}` : ''}`;
}

/** Says once a minute what is awaited. It writes to stderr, since stdout may be a command's result. */
export async function withReminder<Result>(
  wait: Wait,
  work: () => Promise<Result>,
): Promise<Result> {
  const since = Date.now();
  const timer = setInterval(() => console.error(waitingLine(wait, since)), MINUTE_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
