// The little of the DOM that the page's script uses. TypeScript's own DOM library would put `window` and its kin in
// scope for the whole package, and replace Node's types for `fetch` and streams.

export interface PageEvent {
  target: PageElement;
  key: string;
  altKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  preventDefault(): void;
}

export interface PageElement {
  id: string;
  hash: string;
  value: string;
  hidden: boolean;
  tabIndex: number;
  scrollTop: number;
  scrollLeft: number;
  textContent: string;
  dataset: Record<string, string | undefined>;
  classList: { add(name: string): void; contains(name: string): boolean; toggle(name: string, force: boolean): void };
  addEventListener(type: string, listener: (event: PageEvent) => void): void;
  closest(selector: string): PageElement | null;
  querySelector(selector: string): PageElement | null;
  querySelectorAll(selector: string): Iterable<PageElement>;
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  focus(options?: { preventScroll: boolean }): void;
  scrollIntoView(options: { block: 'nearest' | 'center' }): void;
}

export interface PageWindow {
  location: { hash: string };
  history: { replaceState(state: null, unused: string, url: string): void };
  addEventListener(type: string, listener: () => void): void;
}
