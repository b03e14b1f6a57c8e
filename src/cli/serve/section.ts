import type { z } from 'zod';
import type { Feature } from '../../host/index.js';

/** What `serve` tells each section. */
export interface ServeContext {
  /** The command line's options. */
  readonly options: Readonly<Record<string, unknown>>;
  /** The database: a path or a URL. */
  readonly db: string;
  /** Resolves a path from the configuration file against that file's folder. */
  path(relative: string): string;
  /** Prints a line for the operator on standard error. */
  log(line: string): void;
}

/** Some keys of the configuration file, and the features that they set up. */
export interface Section<Shape extends z.ZodRawShape = z.ZodRawShape> {
  /** Each key must be optional or have a default, since `serve` runs without a file too. */
  readonly settings: Shape;
  features(settings: z.output<z.ZodObject<Shape>>, context: ServeContext): Promise<Feature[]>;
}

export const section = <Shape extends z.ZodRawShape>(definition: Section<Shape>): Section<Shape> => definition;
