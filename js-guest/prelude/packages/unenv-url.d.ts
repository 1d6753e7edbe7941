// In place of the package's own types, which need Node's. tsconfig.json points here.

declare const url: { Url: { prototype: Record<string, Function> } };
export default url;
