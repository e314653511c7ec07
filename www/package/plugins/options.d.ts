export interface Options {
  /** The address of a playground, which gives each diagram an Open in Hoplab button. */
  home?: string;
  /** The address of `hoplab.js`, for a host with no bundler. Each page with a diagram gets a tag for it. */
  script?: string;
}
