import { expect, test } from "vitest";
import { brief, duration, percent, prose } from "./format";

test("only certainty reads as 100% and only impossibility as 0%", () => {
  expect([0, 0.001, 0.5, 0.999, 1].map(percent)).toEqual(["0%", "<1%", "50%", ">99%", "100%"]);
});

test("a duration changes unit where it would round to a thousand", () => {
  expect([12.4, 999.4, 999.6].map(duration)).toEqual(["12 ms", "999 ms", "1.0 s"]);
});

test("a message gets its stop unless that could be read as part of a path", () => {
  expect(["open the app", "see /tmp/a.txt", "Done."].map(prose)).toEqual(["Open the app.", "See /tmp/a.txt", "Done."]);
});

test("a row is shortened to its own words, and any other fact is kept", () => {
  expect(["in the row of 'Folk trio', '$15'", "top left"].map(brief)).toEqual(["Folk trio, $15", "top left"]);
});
