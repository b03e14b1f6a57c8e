import { join } from 'node:path';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { DocsIndex } from '../../agents/docs/docs-index.js';
import { createDocsServer } from '../../agents/docs/server.js';
import { stateFolder } from '../../api/state-folder.js';

export function runDocsServer(folder: string): void {
  const index = new DocsIndex({ folder, indexFolder: join(stateFolder(), 'index') });
  serveStdio(() => createDocsServer(index));
}
