import { z } from 'zod';
import { passThrough } from '../install-config/pass-through';
import { HTTPS_HOST, optionalText } from '../install-config/values';

const subnetId = z.string().regex(/^subnet[\w-]+$/, 'Give an ID such as subnet-0123456789abcdef0.');

export const awsPoolSchema = passThrough({
  iamRole: optionalText(
    /^[\w+=,.@-]{1,64}$/,
    "Give the role's name, not its ARN or path.",
  ).describe('An existing IAM role, tagged as shared.'),
  iamProfile: optionalText(
    /^[\w+=,.@-]{1,128}$/,
    "Give the profile's name, not its ARN or path.",
  ).describe('An existing instance profile, tagged as shared.'),
});

const serviceEndpoint = passThrough({
  name: z
    .string()
    .regex(/^[a-z0-9.-]+$/, 'Give the name in lower case, such as ec2, iam, route53 or sts.')
    .describe('The service. Tagging uses `ec2`, `iam`, `route53` and `sts`.'),
  url: z
    .string()
    .refine(
      (url) => HTTPS_HOST.test(url) || HTTPS_HOST.test(`https://${url}`),
      'Give an https URL without a path.',
    )
    .describe('Receives the signed requests for that service.'),
});

export const awsSchema = passThrough({
  region: z
    .string()
    .toLowerCase()
    .regex(/^[a-z]+(-[a-z]+)+-\d+$/, 'Give a region such as us-east-1.')
    .describe('Also selects GovCloud or China.'),
  subnets: z.array(subnetId).optional().describe('The older form of `vpc.subnets`.'),
  vpc: passThrough({
    subnets: z
      .array(passThrough({ id: subnetId.describe('Tagged as shared, whatever its roles.') }))
      .optional()
      .describe('Existing subnets, those in edge zones included.'),
  })
    .optional()
    .describe('The existing VPC.'),
  hostedZone: optionalText(
    /^(\/hostedzone\/)?[A-Z0-9]{1,32}$/,
    "Give the zone's ID, such as Z0123456789ABCDEF.",
  ).describe('An existing private hosted zone, tagged as shared.'),
  hostedZoneRole: optionalText(
    /^arn:aws[a-z-]*:iam::\d{12}:role\/[!-~]+$/,
    'Give an ARN such as arn:aws:iam::123456789012:role/dns.',
  ).describe('Assumed to reach a hosted zone in another account.'),
  serviceEndpoints: z
    .array(serviceEndpoint)
    .optional()
    .describe("Replace AWS's own endpoints, and are copied to metadata.json."),
  defaultMachinePlatform: awsPoolSchema.optional().describe('What every pool inherits.'),
});
