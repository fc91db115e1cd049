import { forget, kept } from "./kept.js";

const { key, reason } = document.getElementById("booked").dataset;
if (kept(reason)?.key === key) forget(reason);
