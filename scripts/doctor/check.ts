import { UserError } from '../../config/problems';

export interface Finding {
  readonly message: string;
  /** Missing where the message ends in its own remedy. */
  readonly remedy?: string;
  /** The deploy can succeed all the same. */
  readonly isWarning?: boolean;
}

export interface Check {
  readonly title: string;
  /** Only reads. A `UserError` that it throws counts as a finding. */
  run(): Promise<readonly Finding[]>;
  /** Checks that would only repeat this one's failure. */
  readonly dependents?: readonly Check[];
}

export interface Outcome {
  readonly title: string;
  readonly status: 'ok' | 'warn' | 'fail' | 'skip';
  readonly findings: readonly Finding[];
}

export const problem = (message: string, remedy: string): Finding => ({ message, remedy });

export const warning = (message: string, remedy: string): Finding => ({
  message,
  remedy,
  isWarning: true,
});

/** For checks that the deploy steps share, which explain themselves in sentences. */
export const asFindings = (sentences: readonly string[]): Finding[] =>
  sentences.map((message) => ({ message }));

/** The findings for all items. One that cannot be read does not hide the others. */
export async function forEach<Item>(
  items: Iterable<Item>,
  examine: (item: Item) => Promise<readonly Finding[]>,
): Promise<Finding[]> {
  const pending = [...items].map((item) =>
    examine(item).catch((error: unknown) => {
      if (error instanceof UserError) return [{ message: error.message }];
      throw error;
    }),
  );
  const all = (await Promise.all(pending)).flat();
  return [...new Map(all.map((finding) => [finding.message, finding])).values()];
}

/** Makes a look-up that several checks need once, when the first of them asks. */
export function once<Value>(lookUp: () => Promise<Value>): () => Promise<Value> {
  let pending: Promise<Value> | undefined;
  return () => (pending ??= lookUp());
}

function skipped({ title, dependents = [] }: Check): Outcome[] {
  return [{ title, status: 'skip', findings: [] }, ...dependents.flatMap(skipped)];
}

async function outcomesOf(check: Check): Promise<Outcome[]> {
  const { title, dependents = [] } = check;
  const findings = await forEach([check], async () => check.run());
  if (findings.some(({ isWarning }) => !isWarning)) {
    return [{ title, status: 'fail', findings }, ...dependents.flatMap(skipped)];
  }
  const status = findings.length > 0 ? 'warn' : 'ok';
  return [{ title, status, findings }, ...(await runChecks(dependents))];
}

/** Runs the checks side by side and returns their outcomes in the order given. */
export async function runChecks(checks: readonly Check[]): Promise<Outcome[]> {
  return (await Promise.all(checks.map(outcomesOf))).flat();
}
