import { Document, Pair, Scalar, YAMLMap, YAMLSeq, type Node } from 'yaml';
import { checkCluster } from '../../config/cluster-file';
import { fileNameProblems, selectedFiles, type Selection } from '../../config/cluster-folder';
import { InputError, printWarnings, type Path } from '../../config/problems';
import { secretIn } from '../../config/secrets';
import type { SourceNode } from '../../config/source/tree';
import { readYamlFile } from '../../config/source/yaml-file';

const SECRET_KEY = /secret|passw|token|credential(?!sMode)|(api|access|private)[-_]?key/i;

/**
 * A stack's merged file as YAML, with the origin of each value. A file that fails its checks is not
 * shown, because only they find a secret in the wrong place.
 */
export function explain(stack: string, selection: Selection): string {
  const files = selectedFiles({ ...selection, stacks: [stack] });
  const twins = fileNameProblems(files);
  if (twins.length > 0) throw new InputError(twins);
  const { root, warnings } = checkCluster(readYamlFile(files[0] as string), selection);
  printWarnings(warnings);
  return new Document(annotated(root, [])).toString({
    lineWidth: 0,
    blockQuote: false,
    doubleQuotedAsJSON: true,
  });
}

function annotated(node: SourceNode, path: Path): Node {
  const isHidden = mayBeSecret(node, path);
  const shown = isHidden ? new Scalar('(hidden)') : withChildren(node, path);
  if (shown instanceof Scalar || shown.items.length === 0) {
    shown.comment = ` ${node.file}:${node.line}`;
  }
  // One line for each value, so that its origin stands beside it.
  if (shown instanceof Scalar && node.typed?.includes('\n')) shown.type = Scalar.QUOTE_DOUBLE;
  return shown;
}

function withChildren(
  { scalar, items, entries }: SourceNode,
  path: Path,
): Scalar | YAMLSeq | YAMLMap {
  if (items) {
    const list = items.map((item, index) => annotated(item, [...path, index]));
    return Object.assign(new YAMLSeq(), { items: list });
  }
  if (!entries) return new Scalar(scalar);
  const pairs = [...entries]
    .filter(([, child]) => child.scalar !== null)
    .map(([key, child]) => new Pair(new Scalar(key), annotated(child, [...path, key])));
  return Object.assign(new YAMLMap(), { items: pairs });
}

/** An install-config may hold keys that no check knows, so these are judged by their names. */
function mayBeSecret({ typed = '' }: SourceNode, path: Path): boolean {
  if (secretIn(typed)) return true;
  if (path[0] !== 'installConfig') return false;
  return SECRET_KEY.test(String(path.at(-1))) || (path[1] === 'proxy' && typed.includes('@'));
}
