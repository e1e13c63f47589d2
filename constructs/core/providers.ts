import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { StackDeclarations } from './declarations';

/** The bindings pin the exact release that they were generated from. */
export function allowProvider(scope: Construct, name: string, constraint: string): void {
  TerraformStack.of(scope).addOverride(`terraform.required_providers.${name}.version`, constraint);
}

/** Gives the stack a provider that needs no settings, unless the user has added one by synth. */
export function requireProvider(
  scope: Construct,
  name: string,
  constraint: string,
  Provider: new (scope: Construct, id: string) => unknown,
): void {
  const stack = TerraformStack.of(scope);
  StackDeclarations.of(stack).beforeSynth(() => {
    if (stack.allProviders().some((one) => one.terraformResourceType === name)) return;
    new Provider(stack, `@${name}`);
    allowProvider(stack, name, constraint);
  });
}
