/** All but `focus` and `vhost` become attributes of the element. */
export interface RenderOptions {
  /** The element holds only what is upstream and downstream of these nodes. */
  focus?: string | string[];
  /** The one vhost that the element holds. */
  vhost?: string;
  /** Pixels, or a CSS length. By default the element is as high as its diagram needs. */
  height?: number | string;
  theme?: "light" | "dark";
  autoplay?: boolean;
  editable?: boolean;
  home?: string;
}

/** What `render` throws. A fault that has no place in the text, such as a wrong `focus`, has no line or column. */
export interface RenderError extends Error {
  /** From 1. */
  line?: number;
  /** From 1. */
  column?: number;
}

/** The HTML of a `<hop-lab>` with its diagram already drawn inside it, from a document in either form. */
export function render(text: string, options?: RenderOptions): string;
