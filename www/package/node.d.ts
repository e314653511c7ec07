export * from "./hoplab.js";
export * from "./render.js";
