import type { AwsAccess, AwsTarget } from '../../../config/shared-tags/aws';
import {
  hasAll,
  refuseTagging,
  tagConflicts,
  tagsPresent,
  type TagRules,
  type Tags,
} from '../../../config/shared-tags/target';
import { AwsError } from './connection';
import { tagStore, type TagList } from './tag-stores';

function rulesFor({ type }: AwsTarget): TagRules {
  return {
    ignoresKeyCase: type === 'role',
    clusterKey: /^(kubernetes\.io|sigs\.k8s\.io\/cluster-api-provider-aws)\/cluster\//,
  };
}

/** The user's tags, as AWS's own count towards no limit. Undefined if the resource is not there. */
export function userTags(reading: Promise<TagList>): Promise<Tags | undefined> {
  return unlessGone(
    reading.then((list = []) => {
      const pairs = list.map(({ Key = '', Value = '' }) => [Key, Value] as const);
      return Object.fromEntries(pairs.filter(([key]) => !key.startsWith('aws:')));
    }),
  );
}

function unlessGone<Result>(request: Promise<Result>): Promise<Result | undefined> {
  return request.catch((error: unknown) => {
    const gone = /^(NoSuchEntity|NoSuchHostedZone|InvalidSubnetID\.NotFound)/;
    if (error instanceof AwsError && gone.test(error.code)) return undefined;
    throw error;
  });
}

/** What stands in the way of tagging a target that has `existing`. */
export function targetProblems(target: AwsTarget, existing: Tags | undefined): string[] {
  const conflicts = existing
    ? tagConflicts(existing, target.tags, rulesFor(target))
    : ['does not exist. Check its name, the region, and the account that you are signed in to.'];
  return conflicts.map((conflict) => `The ${target.type} ${target.name} ${conflict}`);
}

export async function isTagged(access: AwsAccess, target: AwsTarget): Promise<boolean> {
  const existing = await userTags(tagStore(access, target).read());
  return hasAll(existing ?? {}, target.tags, rulesFor(target));
}

export async function tag(access: AwsAccess, target: AwsTarget): Promise<void> {
  const store = tagStore(access, target);
  // The check of all targets may date from an earlier deploy.
  const existing = await userTags(store.read());
  refuseTagging(targetProblems(target, existing));
  if (!hasAll(existing ?? {}, target.tags, rulesFor(target))) await store.add(target.tags);
}

export async function untag(access: AwsAccess, target: AwsTarget): Promise<void> {
  const store = tagStore(access, target);
  const existing = await userTags(store.read());
  if (!existing) {
    return console.log(`The ${target.type} ${target.name} is gone, so there is no tag to remove.`);
  }
  // These APIs remove by key alone, so a value that is not ours is looked for first.
  const keys = Object.keys(tagsPresent(existing, target.tags, rulesFor(target)));
  if (keys.length > 0) await unlessGone(store.remove(keys));
}
