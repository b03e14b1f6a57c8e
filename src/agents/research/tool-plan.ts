import type { Tool } from '@modelcontextprotocol/client';

export interface SearchPlan {
  tool: string;
  /** The argument that takes the question. */
  parameter: string;
  /** The tool that returns a whole document for the id of a search result. */
  fetch?: string;
}

const SEARCHES = /search|retriev|find|look.?up|query.?doc/i;
/** A tool that runs a query, or changes something, must never be handed a question. */
const ACTS = /replace|delete|remove|update|write|create|save|add(?![a-z])|send|exec|sql|start|run(?![a-z])/i;
const NOT_TEXT = /image|video|local|place|feedback/i;
const QUERY = /^(?:q|query|question|search|search_?(?:query|term|text)|keywords?|term|text)$/i;
const FILESYSTEM = ['list_allowed_directories', 'search_files', 'read_text_file'];

/** The one text argument that a tool needs, if it needs no other and does not say that it changes anything. */
function soleArgument({ inputSchema, annotations }: Tool, named: RegExp): string | undefined {
  if (annotations?.readOnlyHint === false || (annotations?.destructiveHint && !annotations.readOnlyHint)) return;
  const { properties = {}, required = [] } = inputSchema;
  const name = [...required, ...Object.keys(properties)].find((each) => named.test(each));
  const type = name && (properties[name] as { type?: unknown } | undefined)?.type;
  return type === 'string' && required.every((each) => each === name) ? name : undefined;
}

/** Chooses how to search a server from its list of tools. Of several search tools, the plainest named is taken. */
export function planFor(tools: Tool[]): SearchPlan | 'files' | undefined {
  const [search] = tools
    .filter((tool) => SEARCHES.test(tool.name) && !ACTS.test(tool.name) && !NOT_TEXT.test(tool.name))
    .filter((tool) => soleArgument(tool, QUERY))
    .sort((a, b) => a.name.length - b.name.length);
  if (!search) return FILESYSTEM.every((name) => tools.some((tool) => tool.name === name)) ? 'files' : undefined;
  const fetch = tools.find((tool) => /(?:^|[\W_])fetch$/i.test(tool.name) && soleArgument(tool, /^id$/));
  return { tool: search.name, parameter: soleArgument(search, QUERY) as string, fetch: fetch?.name };
}
