import type { IsNew } from '../core/step-descriptor';
import type {
  ReplaceWorkersInput,
  SetTaintsInput,
  SettleAddonsInput,
  SettlePoolsInput,
} from './step-inputs';

export function replacedWorkers(
  { pools, poolId }: ReplaceWorkersInput,
  _previous?: ReplaceWorkersInput,
  isNew?: IsNew,
): string | undefined {
  if (poolId && isNew?.(poolId)) return undefined;
  return `replaces the outdated workers of ${pools.join(', ')}, one at a time`;
}

export function evictedPods(now: SetTaintsInput, previous?: SetTaintsInput): string | undefined {
  const evictions = now.pools.flatMap(({ name, taints }) => {
    const old = previous?.pools.find((pool) => pool.name === name)?.taints;
    if (!old) return [];
    return taints
      .filter(({ effect }) => effect === 'NoExecute')
      .filter(
        (t) => !old.some((o) => o.key === t.key && o.value === t.value && o.effect === t.effect),
      )
      .map(({ key }) => `evicts the pods of ${name} that do not tolerate ${key}`);
  });
  return evictions.join('; ') || undefined;
}

export function removedWorkers(
  now: SettlePoolsInput,
  previous?: SettlePoolsInput,
): string | undefined {
  // That step runs once, on a new cluster.
  if (now.unusedPool) return undefined;
  const losses = now.pools.flatMap(({ name, size, zones }) => {
    const old = previous?.pools.find((pool) => pool.name === name);
    if (!old) return [];
    const left = old.zones?.filter((zone) => !zones?.includes(zone)) ?? [];
    const found = left.map((zone) => `deletes the workers of ${name} in ${zone}`);
    if (size === undefined) return found;
    if (old.size === undefined)
      found.push(
        `deletes the workers of ${name} that the autoscaler added beyond ${size} per zone`,
      );
    else if (size < old.size) found.push(`shrinks ${name} from ${old.size} to ${size} per zone`);
    return found;
  });
  return losses.join('; ') || undefined;
}

export function uninstalledAddons(
  { removeUnlisted, keepStorage }: SettleAddonsInput,
  previous?: SettleAddonsInput,
): string | undefined {
  if (!removeUnlisted) return undefined;
  if (!previous?.removeUnlisted) return 'uninstalls the add-ons that the file does not list';
  return previous.keepStorage && !keepStorage
    ? 'uninstalls the storage add-ons that the file does not list'
    : undefined;
}
