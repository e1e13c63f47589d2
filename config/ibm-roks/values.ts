import { z } from 'zod';
import { WORD, WORD_RULE } from '../node-settings';

/** An ID that IBM Cloud issued. Formats differ by service and age, so only slips are caught. */
export const cloudId = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]*$/, 'Give the ID as IBM Cloud shows it: letters, digits and hyphens.');

export const crnOf = (service: string): z.ZodString =>
  z
    .string()
    .regex(
      new RegExp(`^crn:v1:[\\w-]+:[\\w-]+:${service}:[\\w-]*:a/\\w+:[\\w-]+::$`),
      `Give the instance's whole CRN: crn:v1:bluemix:public:${service}:<location>:a/<account>:<GUID>::`,
    );

export const duration = z
  .string()
  .regex(/^(?=.*[1-9])(\d+h)?(\d+m)?(\d+s)?$/, 'Give a duration such as 90m, 2h or 1h30m.');

export const DEFAULT_DELETE_TIMEOUT = '2h';

export const userTag = z
  .string()
  .regex(/^[\w:. -]{1,128}$/, 'Use 1 to 128 letters, digits, spaces and the signs : _ . -');

/** IBM Cloud stores a tag in lower case, and may drop its blanks. */
export const plainTag = (tag: string): string => tag.toLowerCase().replaceAll(' ', '');

export const accessTag = z
  .string()
  .max(128, 'Use at most 128 characters.')
  .regex(
    /^[\w.-]([\w. -]*[\w.-])?:[\w.-]([\w. -]*[\w.-])?$/,
    'Write key:value, with letters, digits, inner spaces and the signs _ . -',
  );

export const securityGroups = z.array(cloudId).max(4, 'Give at most 4 security groups.');

export const poolName = z.string().regex(new RegExp(`^${WORD}$`), `Use ${WORD_RULE}.`);

export const VPC_NAME = /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/;
export const VPC_NAME_REMEDY =
  'Use at most 63 lower-case letters, digits and hyphens, with a letter first and no hyphen last.';

export const rootKey = {
  instanceId: cloudId.describe('The GUID of the Key Protect or Hyper Protect instance.'),
  keyId: cloudId.describe('The ID of the root key.'),
  accountId: cloudId.optional().describe("The key's account, if it is not the cluster's."),
};
