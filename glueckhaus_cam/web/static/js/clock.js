// A Pi has no clock, so the first staff page after a boot or a sign-in lends it this phone's.

import { post, toast } from "./page.js";

const now = new Date();
const time = { seconds: Math.round(now.getTime() / 1000), utc_offset_minutes: -now.getTimezoneOffset() };

post("/staff/api/clock", time).catch((error) => toast(error.message));
