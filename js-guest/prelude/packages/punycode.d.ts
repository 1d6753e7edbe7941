declare module "punycode/punycode.es6.js" {
  const punycode: Record<"decode" | "encode" | "toASCII" | "toUnicode", (text: string) => string>;
  export default punycode;
}
