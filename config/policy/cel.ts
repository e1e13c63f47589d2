import {
  celEnv,
  celFunc,
  CelScalar,
  isCelError,
  isCelList,
  isCelMap,
  parse,
  plan,
  type CelInput,
  type CelValue,
} from '@bufbuild/cel';
import { messageOf } from '../problems';
import { kubernetesFunctions } from './functions';
import { stepsToRead, textFunctions } from './text-functions';

export type Expr = ReturnType<typeof parse>['expr'];
export type Variables = Record<string, CelInput>;
export type Condition = (variables: Variables) => boolean | Error;

export const MAX_STEPS = 1_000_000;

/** Throws an error that says what is wrong. */
export function parseCel(text: string): Expr {
  try {
    // The parser takes a comment only up to a line end.
    return parse(`${text}\n`).expr;
  } catch (error) {
    if (messageOf(error).includes('call stack')) throw new Error('It is nested too deeply.');
    const [, line, column] = /:(\d+):(\d+):/.exec(messageOf(error)) ?? [];
    const rest = text.split('\n')[Number(line) - 1]?.slice(Number(column) - 1, Number(column) + 19);
    throw new Error(`Not valid CEL${rest ? ` at: ${rest}` : ': it ends too soon.'}`);
  }
}

export function partsOf({ exprKind: node }: Expr): Expr[] {
  let parts: (Expr | undefined)[] = [];
  if (node.case === 'selectExpr') parts = [node.value.operand];
  if (node.case === 'callExpr') parts = [node.value.target, ...node.value.args];
  if (node.case === 'listExpr') parts = node.value.elements;
  if (node.case === 'structExpr') {
    parts = node.value.entries.flatMap(({ keyKind, value }) => [
      keyKind.case === 'mapKey' ? keyKind.value : undefined,
      value,
    ]);
  }
  if (node.case === 'comprehensionExpr') {
    const { iterRange, accuInit, loopCondition, loopStep, result } = node.value;
    parts = [iterRange, accuInit, loopCondition, loopStep, result];
  }
  return parts.filter((part) => part !== undefined);
}

export function variableOf({ exprKind }: Expr): string | undefined {
  return exprKind.case === 'identExpr' ? exprKind.value.name : undefined;
}

export function operatorOf(expr: Expr | undefined): string | undefined {
  return expr?.exprKind.case === 'callExpr' ? expr.exprKind.value.function : undefined;
}

/** Evaluates CEL within a budget of steps, which the library itself does not count. */
export class Cel {
  stepsLeft = MAX_STEPS;

  private readonly env = celEnv({
    funcs: [
      ...textFunctions((steps) => this.pay(steps)),
      ...kubernetesFunctions,
      celFunc('@counted', [CelScalar.DYN], CelScalar.DYN, (value) => {
        this.count(value);
        return value;
      }),
    ],
  });

  hasFunction(name: string): boolean {
    return this.env.funcs.find(name) !== undefined;
  }

  compile(expr: Expr): Condition {
    const run = plan(this.env, counted(expr));
    return (variables) => {
      try {
        const result = run(variables);
        if (isCelError(result) || typeof result === 'boolean') return result;
        return new Error('the result is neither true nor false');
      } catch (error) {
        return new Error(messageOf(error));
      }
    };
  }

  private pay(steps: number): void {
    this.stepsLeft -= steps;
    if (this.stepsLeft < 0) throw new Error('out of steps');
  }

  private count(value: CelValue): void {
    this.pay(stepsToRead(value));
    if (isCelList(value) || isCelMap(value)) for (const inner of value.values()) this.count(inner);
  }
}

/** A copy in which each operand and each round of a loop is paid for by its size. */
function counted(expr: Expr): Expr {
  const copy = structuredClone(expr);
  const charge = (operand: Expr): void => {
    const args = [{ ...operand }];
    Object.assign(operand, {
      exprKind: { case: 'callExpr', value: { function: '@counted', args } },
    });
  };
  const visit = (part: Expr): void => {
    const [{ exprKind: node }, inner] = [part, partsOf(part)];
    inner.forEach(visit);
    if (node.case === 'comprehensionExpr') {
      for (const each of [node.value.iterRange, node.value.loopCondition]) if (each) charge(each);
    }
    if (node.case !== 'callExpr') return;
    // A look-up does not read the whole container, nor a loop what it has gathered so far.
    const operands = node.value.function === '_[_]' ? inner.slice(1) : inner;
    for (const operand of operands) if (!variableOf(operand)?.startsWith('@')) charge(operand);
  };
  visit(copy);
  return copy;
}
