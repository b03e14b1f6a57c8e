/** The text that each server writes for some pages. A page with no text is one that could not be read. */
export interface Listed {
  url: string;
  title: string;
  text?: string;
}

const read = (pages: Listed[]) => pages.filter(({ text }) => text !== undefined);
const lines = (...items: (string | string[])[]) => items.flat().join('\n');

const tavily = (pages: Listed[], content: (text?: string) => string) =>
  lines(
    'Detailed Results:',
    read(pages).map(({ url, title, text }) => `\nTitle: ${title}\nURL: ${url}\nContent: ${content(text)}`),
  );

export const LISTINGS: Record<string, (pages: Listed[]) => string> = {
  web_search_exa: (pages) =>
    read(pages)
      .map(({ url, title, text }) => `Title: ${title}\nURL: ${url}\nPublished: N/A\nAuthor: N/A\nHighlights:\n${text}`)
      .join('\n\n---\n\n'),
  web_fetch_exa: (pages) =>
    lines(
      read(pages).map(({ url, title, text }) => `# ${title}\nURL: ${url}\n\n${text}\n`),
      pages.flatMap(({ url, text }) => (text === undefined ? `Error fetching ${url}: CRAWL_NOT_FOUND` : [])),
    ).trim(),
  tavily_search: (pages) => tavily(pages, String),
  tavily_extract: (pages) => tavily(pages, (text) => `undefined\nRaw Content: ${text}`),
  tavily_crawl: (pages) =>
    lines(
      'Crawl Results:\nBase URL: https://mill.example/\n\nCrawled Pages:',
      pages.map(({ url, text }, at) => `\n[${at + 1}] URL: ${url}${text ? `\nContent: ${text}` : ''}`),
    ),
  'query-docs': (pages) =>
    read(pages)
      .map(({ url, title, text }) => `### ${title}\n\nSource: ${url}\n\nHow.\n\n\`\`\`\n${text}\n\`\`\``)
      .join(`\n\n${'-'.repeat(32)}\n\n`),
};

/** The arguments of a call that would give these pages. */
export const argumentsFor = (tool: string, pages: Listed[], count = pages.length) =>
  /fetch|extract/.test(tool) ? { urls: pages.map(({ url }) => url) } : { numResults: count, max_results: count };
