// The page: who the visitor is, and the controls of a call.

import { request } from "./api.js";
import { Call } from "./call.js";
import { listCalls, started } from "./calls.js";
import { $, element, sentence } from "./dom.js";
import { Replay } from "./replay.js";
import * as stage from "./stage.js";

const STATUS = {
  new: "Ready to call",
  connecting: "Calling…",
  connected: "Connected",
  typing: "Microphone off",
  reconnecting: "Connection unsteady…",
  ended: "Call ended",
};

// A fragment never reaches a server or its logs.
const fragment = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
let token = fragment.get("key") ?? fragment.get("token") ?? stored("sessionStorage", "key");
let services = [];
let call;
let replay;

const access = () => ({ service: $("service").value, token });
const inCall = () => Boolean(call) && call.state !== "ended";

/** Read or write a setting. Browsers that block storage throw at the mere mention of it. */
function stored(area, name, value) {
  try {
    if (value !== undefined) window[area].setItem(`holdless.${name}`, value);
    return window[area].getItem(`holdless.${name}`);
  } catch {
    return null;
  }
}

async function signIn(offered) {
  services = (await (await request("v1/models", { token: offered })).json()).data;
  token = offered;
  stored("sessionStorage", "key", token ?? "");
  const wanted = $("service").value || new URLSearchParams(location.search).get("service");
  $("service").replaceChildren(...services.map(({ id }) => new Option(id, id, false, id === wanted)));
  reset();
}

function reset() {
  call?.hangUp();
  replay?.close();
  call = replay = undefined;
  stage.clear();
  render();
}

function render() {
  const service = services.find(({ id }) => id === $("service").value);
  document.body.classList.toggle("operator", Boolean(service?.operator));
  document.body.classList.toggle("calling", inCall());
  $("service").hidden = services.length < 2;
  $("title").textContent = service ? sentence(service.id) : "Holdless";
  const typing = call?.state === "connected" && !call.listening;
  if (!replay) $("status").textContent = service ? STATUS[typing ? "typing" : (call?.state ?? "new")] : "Not connected";
  $("call").lastChild.textContent = inCall() ? "Hang up" : "Call";
  $("call").disabled = $("message").disabled = !service;
  $("microphone").ariaPressed = String(Boolean(call?.listening));
  $("service").disabled = $("open-calls").disabled = $("open-key").disabled = inCall();
  $("compose").hidden = Boolean(replay);
  $("player").hidden = !replay;
}

function place(options) {
  reset();
  const placed = (call = new Call(access()));
  const on = (type, handle) => placed.addEventListener(type, ({ detail }) => call === placed && handle(detail));
  on("event", stage.addLive);
  on("state", (state) => {
    if (state === "ended") stage.stop();
    render();
  });
  on("problem", ({ code, message }) => {
    const advice = { microphone: " You can type in the meantime.", unauthorized: " Yours may have expired." };
    stage.complain(message + (advice[code] ?? ""));
  });
  placed.start(options);
}

function openRecord(summary) {
  $("calls-dialog").close();
  reset();
  replay = new Replay();
  render();
  $("status").textContent = started(summary);
  replay.open(summary, token);
}

$("call").onclick = () => (inCall() ? call.hangUp() : place());
$("service").onchange = $("close-replay").onclick = reset;

$("microphone").onclick = () => {
  stage.complain();
  call.setMicrophone(!call.listening);
};

$("compose").onsubmit = (event) => {
  event.preventDefault();
  const text = $("message").value.trim();
  if (!text) return;
  if (!inCall()) place({ microphone: false });
  call.type(text);
  $("message").value = "";
};

for (const key of "123456789*0#") {
  $("keypad").append(Object.assign(element("button", "", key), { onclick: () => inCall() && call.press(key) }));
}

$("open-calls").onclick = () => {
  $("calls-dialog").showModal();
  listCalls(access(), openRecord);
};

$("open-key").onclick = () => {
  $("key-problem").hidden = true;
  $("key-dialog").showModal();
};

$("key-form").onsubmit = async (event) => {
  event.preventDefault();
  try {
    await signIn($("key").value.trim());
    $("key").value = "";
    $("key-dialog").close();
  } catch (error) {
    Object.assign($("key-problem"), { textContent: error.message, hidden: false });
  }
};

for (const button of document.querySelectorAll(".dismiss")) button.onclick = () => button.closest("dialog").close();

$("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  stored("localStorage", "theme", (dataset.theme = dark ? "light" : "dark"));
};

document.documentElement.dataset.theme = stored("localStorage", "theme") ?? "";
if (location.hash) history.replaceState(null, "", location.pathname + location.search);
reset();
signIn(token).catch((error) => {
  stage.complain(error.message);
  if (error.code === "unauthorized") $("key-dialog").showModal();
});
