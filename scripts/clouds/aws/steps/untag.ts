import type { AwsAccess, AwsTarget } from '../../../../config/shared-tags/aws';
import type { TagInput } from '../../../../constructs/hooks/shared-tags';
import { untag } from '../tagging';

export function run({ access, target }: TagInput<AwsAccess, AwsTarget>): Promise<void> {
  return untag(access, target);
}
