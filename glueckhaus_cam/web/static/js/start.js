// The first page's demo.

import { followJob } from "./job.js";
import { byId, post, toast } from "./page.js";

function onTap(id, work) {
  byId(id)?.addEventListener("click", async ({ target }) => {
    target.disabled = true;
    try {
      await work();
      location.reload();
    } catch (error) {
      toast(error.message);
      target.disabled = false;
    }
  });
}

onTap("start-demo", () => post("/staff/api/demo/start").then(() => followJob("/staff/api/demo/job")));
onTap("stop-demo", () => post("/staff/api/demo/stop"));
