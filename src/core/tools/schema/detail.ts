/** How much to say, in tokens, and the size that the tool may then have. */
export interface Detail {
  fits: number;
  tool: number;
  /** For the description of a required parameter. */
  required: number;
  optional: number;
  /** For the words that show the form of a value, such as a date's. */
  form: number;
  depth: number;
  /** Optional properties kept in each object. */
  optionals: number;
  /** The longest `enum` that is listed. */
  values: number;
  /** Descriptions keep every sentence that fits, not only the telling ones. */
  verbatim?: boolean;
}

/** From fullest to leanest. A tool gets the first that it fits. */
export const DETAILS: Detail[] = [
  { fits: 130, tool: 40, required: 28, optional: 20, form: 40, depth: 8, optionals: 40, values: 100 },
  { fits: 260, tool: 26, required: 18, optional: 12, form: 32, depth: 8, optionals: 40, values: 100 },
  { fits: 450, tool: 26, required: 14, optional: 0, form: 24, depth: 6, optionals: 40, values: 100 },
  { fits: 600, tool: 26, required: 10, optional: 0, form: 16, depth: 3, optionals: 30, values: 60 },
  { fits: 900, tool: 26, required: 0, optional: 0, form: 0, depth: 2, optionals: 20, values: 30 },
  { fits: Infinity, tool: 26, required: 0, optional: 0, form: 0, depth: 1, optionals: 10, values: 10 },
];

/** For the tools that will most likely be called: there, any sentence may be what gets an argument right. */
export const FULL_DETAIL: Detail = {
  fits: 600,
  tool: 100,
  required: 80,
  optional: 80,
  form: 80,
  depth: 8,
  optionals: 40,
  values: 100,
  verbatim: true,
};
