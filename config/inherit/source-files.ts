import { InputError } from '../problems';
import type { SourceNode } from '../source/tree';
import { readYamlFile } from '../source/yaml-file';

/** Reads each shared file once, however many clusters use it. Copy a tree before changing it. */
export class SourceFiles {
  private readonly trees = new Map<string, SourceNode | InputError>();

  wasRead(file: string): boolean {
    return this.trees.has(file);
  }

  read(file: string): SourceNode {
    const tree = this.trees.get(file) ?? treeOrError(file);
    this.trees.set(file, tree);
    if (tree instanceof InputError) throw tree;
    return tree;
  }
}

function treeOrError(file: string): SourceNode | InputError {
  try {
    return readYamlFile(file);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
