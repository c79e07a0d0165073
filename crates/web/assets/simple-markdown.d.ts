// What the page uses of the library.

export type State = { inline: true; prevCapture?: string[] | null; [own: string]: unknown };
export type Parse = (source: string, state: State) => Marked[];

export interface Rule {
  order: number;
  match: (source: string, state: State) => string[] | null;
  parse: (capture: string[], parse: Parse, state: State) => object;
}

declare const SimpleMarkdown: {
  defaultRules: Record<string, Rule>;
  parserFor: (rules: Record<string, Rule>) => Parse;
  inlineRegex: (pattern: RegExp) => Rule["match"];
};
export default SimpleMarkdown;
