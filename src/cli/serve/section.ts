import type { z } from 'zod';
import type { ErrorListener, Feature } from '../../host/index.js';
import type { TeamFlags } from './agents.js';

/** What `serve` tells each section. */
export interface ServeContext {
  /** The default tenant's options: the file's, then the command line's. */
  readonly options: Readonly<Record<string, unknown>>;
  /** The options of each tenant, with '' for the default one. One tenant's sources and origins are not another's. */
  readonly tenants: ReadonlyMap<string, TeamFlags>;
  /** The database: a path or a URL. */
  readonly db: string;
  /** Resolves a path from the configuration file against that file's folder. */
  path(relative: string): string;
  /** Prints a line for the operator on standard error. */
  log(line: string): void;
  /** Replaces the way in which the host's errors are printed. */
  setErrorLog(listener: ErrorListener): void;
}

/** Some keys of the configuration file, and the features that they set up. */
export interface Section<Shape extends z.ZodRawShape = z.ZodRawShape> {
  /** Each key must be optional or have a default, since `serve` runs without a file too. */
  readonly settings: Shape;
  features(settings: z.output<z.ZodObject<Shape>>, context: ServeContext): Promise<Feature[]>;
}

export const section = <Shape extends z.ZodRawShape>(definition: Section<Shape>): Section<Shape> => definition;
