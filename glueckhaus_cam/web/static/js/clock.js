// A Pi has no clock, so the first staff page after a boot or a sign-in lends it this phone's.

import { post, toast } from "./page.js";

const now = new Date();
const time = { seconds: Math.round(now.getTime() / 1000), utc_offset_minutes: -now.getTimezoneOffset() };

// The table may learn only now that it is a new day, on which the page offers a new event.
post("/staff/api/clock", time).then(
  ({ reload }) => reload && location.reload(),
  (error) => toast(error.message),
);
