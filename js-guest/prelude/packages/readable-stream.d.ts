declare module "readable-stream/*";
