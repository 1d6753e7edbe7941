// In place of the package's own types, which need Node's. tsconfig.json points here.

declare const url: { Url: { prototype: object } };
export default url;
