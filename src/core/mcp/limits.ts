/** One message from a server, on any transport. */
export const MESSAGE_BYTES = 100_000_000;

export const TOOLS_PER_SERVER = 5000;
export const TOOL_PAGES = 500;
/** Levels of JSON in a tool's schema. */
export const SCHEMA_DEPTH = 100;

/** Prompts, resources and templates, each. */
export const LISTED_ITEMS = 1000;
export const ITEM_PAGES = 100;

export const RESULT_CHARS = 10_000_000;
export const RESULT_IMAGES = 8;
export const IMAGE_BYTES = 20_000_000;
