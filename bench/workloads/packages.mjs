// Imports three popular packages whole, which is some 400 files, and does a little with each.

import { addDays } from "date-fns";
import { load } from "js-yaml";
import { z } from "zod";

const { days } = z.object({ days: z.number() }).parse(load("days: 1"));
console.log(addDays(0, days).toISOString().slice(0, 10));
