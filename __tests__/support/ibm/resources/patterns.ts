const TAG_PART = '([A-Za-z0-9_.-]|[A-Za-z0-9_.-][A-Za-z0-9_ .-]*[A-Za-z0-9_.-])';

export const TAG: [RegExp, number] = [/^[A-Za-z0-9:_ .-]+$/, 128];
export const ACCESS_TAG: [RegExp, number] = [new RegExp(`^${TAG_PART}:${TAG_PART}$`), 128];
export const VPC_NAME: [RegExp, number] = [/^([a-z]|[a-z][-a-z0-9]*[a-z0-9])$/, 63];

export const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];
export const READINESS = ['MasterNodeReady', 'OneWorkerNodeReady', 'IngressReady', 'normal'];
export const BOOT_KEY_NEEDS = {
  crk: ['kms_instance_id'],
  kms_instance_id: ['crk'],
  kms_account_id: ['kms_instance_id', 'crk'],
};
