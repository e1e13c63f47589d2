import { z } from 'zod';
import { HOSTED_CLOUD_NAMES, STACK_HUB } from '../../config/install-config/azure-cloud';
import { defineSteps, leftOut } from '../core/step-descriptor';
import { tagSteps, targetShape } from '../hooks/tag-steps';

const account = z.object({
  cloudName: z.enum([...HOSTED_CLOUD_NAMES, STACK_HUB]),
  armEndpoint: leftOut(z.string()),
  subscriptionId: leftOut(z.string()),
});

const tagTarget = z.object({
  ...targetShape,
  type: z.enum(['resource group', 'virtual network']),
  group: z.string(),
});

export const azureSteps = defineSteps('azure', { ...tagSteps(account, tagTarget) });
