import type { AwsAccess, AwsTarget } from '../../../../config/shared-tags/aws';
import { refuseTagging } from '../../../../config/shared-tags/target';
import type { CheckInput } from '../../../../constructs/hooks/shared-tags';
import { awsTagProblems } from '../tag-checks';

export async function run({ access, targets }: CheckInput<AwsAccess, AwsTarget>): Promise<void> {
  refuseTagging(await awsTagProblems(access, targets));
}
