declare module "web-streams-polyfill";
