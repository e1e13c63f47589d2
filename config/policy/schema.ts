import { z } from 'zod';

const MAX_RULES = 200;
const MAX_EXPRESSION_LENGTH = 2000;

const expression = z
  .string()
  .trim()
  .min(1, 'Give an expression, such as config.region == "eu-de".')
  .max(MAX_EXPRESSION_LENGTH, `Keep to ${MAX_EXPRESSION_LENGTH} characters, or split the rule.`);

const sentence = (remedy: string): z.ZodString => z.string().trim().min(1, remedy).max(1000);

const ruleSchema = z.strictObject({
  name: z
    .string()
    .regex(/^[\w.-]{1,100}$/, 'Use up to 100 letters, digits and "._-".')
    .describe('Names the rule in errors and reviews.'),
  match: expression.optional().describe('CEL: the clusters that it is for. Otherwise all.'),
  require: expression.describe('CEL: what must be true of them.'),
  message: sentence('Say what the rule asks for.').describe('Shown when it is broken.'),
  severity: z.enum(['error', 'warning']).default('error').describe('A warning lets synth pass.'),
  exempt: z
    // Null is let through to be refused, since a key without a value would count as left out.
    .record(z.string(), sentence('Give the reason.').nullable())
    .default({})
    .describe('Stacks that need not keep it, each with the reason.'),
});

export const policySchema = z.strictObject({
  rules: z
    .array(ruleSchema)
    .max(MAX_RULES, `Keep to ${MAX_RULES} rules.`)
    .default([])
    .describe('Checked against each cluster at synth.'),
});

export type Rule = z.output<typeof ruleSchema>;

/** A rule as it bears on one cluster. The output holds these, for `review`. */
export interface Ruling extends Omit<Rule, 'exempt'> {
  readonly outcome: 'kept' | 'broken' | 'exempt' | 'not matched';
  /** Of the exemption. */
  readonly reason?: string;
}
