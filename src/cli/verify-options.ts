import { type Command, Option } from 'commander';

/** The flags of `addJudgeOptions`, as Commander parses them. */
export interface JudgeFlags {
  judge?: string;
  policy?: string;
}

/** The flags of `addResultOptions`. */
export interface ResultFlags {
  json?: boolean;
  report?: string;
  junit?: string;
  strict?: boolean;
  failOn?: 'unverified' | 'rejected';
}

/** Adds the flags that say how claims are judged. */
export function addJudgeOptions(command: Command): Command {
  return command
    .option(
      '--judge <judge>',
      '"none" for quotes only, a DeBERTa-v3 hub name or folder, or an LLM (default: local model)',
    )
    .option('--policy <file>', 'thresholds and the effect of each finding, in JSON or YAML');
}

/** Adds the flags that say how a report is shown and what fails. */
export function addResultOptions(command: Command): Command {
  return command
    .option('--json', 'print one JSON value')
    .option('--report <file>', 'write an HTML report')
    .option('--junit <file>', 'write a JUnit report')
    .option('--strict', 'fail on flags too')
    .addOption(new Option('--fail-on <verdict>', 'the mildest verdict that fails').choices(['unverified', 'rejected']));
}
