import { posix } from 'node:path';
import type { Backend } from '../backend';
import type { Problem } from '../problems';
import { nodeAt, problemAt, type SourceNode } from '../source/tree';

const PLACEHOLDER = '{stack}';

/** The setting that tells one state of a backend from another. */
interface StateName {
  readonly path: readonly string[];
  /** Used when no file gives the setting. */
  readonly fallback?: string;
  /** Puts the placeholder into a shared value that lacks it. */
  readonly perStack: (shared: string, backend: SourceNode) => string;
  readonly valid?: readonly [pattern: RegExp, rule: string];
}

function below(folder: string): string {
  return `${folder.endsWith('/') ? folder : `${folder}/`}${PLACEHOLDER}`;
}

function stateFile(shared: string): string {
  const name = posix.basename(shared);
  if (!shared.endsWith('.tfstate')) return `${below(shared)}.tfstate`;
  return `${shared.slice(0, -name.length)}${PLACEHOLDER}/${name}`;
}

function belowAddress(address: string): string {
  const [path = '', ...query] = address.split('?');
  return [below(path), ...query].join('?');
}

/** A lock that lies below its state, as on GitLab, stays below it. */
function lockAddress(shared: string, backend: SourceNode): string {
  const state = nodeAt(backend, ['address'])?.typed?.replace(/\/$/, '');
  const isBelow = state && shared.startsWith(`${state}/`) && shared !== `${state}/`;
  return isBelow ? below(state) + shared.slice(state.length) : belowAddress(shared);
}

const KEY: StateName = { path: ['key'], fallback: `${PLACEHOLDER}.tfstate`, perStack: stateFile };

const STATE_NAMES: Record<Backend['type'], readonly StateName[]> = {
  local: [{ path: ['path'], perStack: stateFile }],
  azurerm: [KEY],
  s3: [KEY],
  gcs: [{ path: ['prefix'], fallback: PLACEHOLDER, perStack: below }],
  consul: [{ path: ['path'], fallback: PLACEHOLDER, perStack: below }],
  // The locks come first, since they look at the address as it is written.
  http: [
    { path: ['lockAddress'], perStack: lockAddress },
    { path: ['unlockAddress'], perStack: lockAddress },
    { path: ['address'], perStack: belowAddress },
  ],
  pg: [
    {
      path: ['schemaName'],
      fallback: PLACEHOLDER,
      perStack: (shared) => `${shared}_${PLACEHOLDER}`,
      // PostgreSQL would cut a longer name, and two stacks could then meet.
      valid: [/^[ -~]{1,63}$/, 'at most 63 ASCII characters'],
    },
  ],
  kubernetes: [
    {
      path: ['secretSuffix'],
      fallback: `${PLACEHOLDER}-state`,
      perStack: (shared) => `${PLACEHOLDER}-${shared}`,
      valid: [
        /^(?=[a-z0-9.-]{1,63}$)(?!(.*-)?\d+$)/,
        'at most 63 lower-case letters, digits and ".-", without a number as the last part',
      ],
    },
  ],
  remote: [
    {
      path: ['workspaces', 'name'],
      fallback: PLACEHOLDER,
      perStack: (shared) => `${shared}-${PLACEHOLDER}`,
      valid: [/^[\w-]{1,90}$/, 'at most 90 letters, digits and "_-"'],
    },
  ],
};

/** Puts the stack's name into an inherited backend. What the cluster's own file sets stays. */
export function giveOwnState(root: SourceNode, stack: string): Problem[] {
  const backend = root.entries?.get('backend');
  const typeNode = backend?.entries?.get('type');
  if (!backend || !typeNode) return [];
  const type = typeNode.typed?.trim().toLowerCase() ?? '';
  if (type === 'local' && backend.entries?.size === 1) root.entries?.delete('backend');
  const names = Object.hasOwn(STATE_NAMES, type) ? STATE_NAMES[type as Backend['type']] : [];

  return names.flatMap(({ path, fallback, perStack, valid }) => {
    const node = nodeAt(backend, path);
    const given = node?.scalar === null ? undefined : node;
    let text = given ? given.typed : fallback;
    if (!text) return [];
    const refuse = (message: string, remedy: string): Problem =>
      problemAt(root, ['backend', ...path], message, remedy);
    if (/\$\{|[{}<>]/.test(text.replace(/(?<!\$)\{stack\}/g, ''))) {
      return refuse('This placeholder is not known.', `Write ${PLACEHOLDER} for the stack's name.`);
    }
    if (!text.includes(PLACEHOLDER)) {
      if (given?.file === root.file) return [];
      text = perStack(text, backend);
    }
    const own = text.replaceAll(PLACEHOLDER, stack);
    const { file, line } = given ?? typeNode;
    setAt(backend, path, { file, line, scalar: own, typed: own });
    if (!valid || valid[0].test(own)) return [];
    const remedy = `It takes ${valid[1]}. Set it in the cluster's own file, or rename the stack.`;
    return refuse("With the stack's name in it, this is not valid.", remedy);
  });
}

function setAt(
  mapping: SourceNode,
  [key = '', ...rest]: readonly string[],
  leaf: SourceNode,
): void {
  if (rest.length === 0) return void mapping.entries?.set(key, leaf);
  const given = mapping.entries?.get(key);
  const { file, line } = leaf;
  const inner = given && given.scalar !== null ? given : { file, line, entries: new Map() };
  mapping.entries?.set(key, inner);
  setAt(inner, rest, leaf);
}
