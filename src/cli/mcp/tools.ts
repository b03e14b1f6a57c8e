import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Desk } from '../../agents/tools/desk.js';
import { createToolServer } from '../../agents/tools/server.js';
import { createVerifier } from '../../api/verifier.js';
import { CaptureLog } from '../../mcp/index.js';
import { type SourceFlags, sourceOptions } from '../source-options.js';
import type { JudgeFlags } from '../verify-options.js';

export type ToolFlags = SourceFlags & JudgeFlags;

export async function openDesk(flags: ToolFlags): Promise<Desk> {
  const log = new CaptureLog();
  const { judge, policy, sources = [] } = flags;
  return new Desk(
    await createVerifier({ ...(await sourceOptions(flags)), sources: [log, ...sources], judge, policy }),
    log,
  );
}

export async function runToolServer(flags: ToolFlags): Promise<void> {
  const desk = await openDesk(flags);
  serveStdio(() => createToolServer(desk));
}
