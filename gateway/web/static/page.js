// The page: the controls of a call, and what is shown in each of its states.

import { backOff } from "./api.js";
import { Call } from "./call.js";
import { listCalls, started } from "./calls.js";
import { $, sentence } from "./dom.js";
import { makeRoom } from "./earlier.js";
import { Ending } from "./ending.js";
import { Keypad } from "./keypad.js";
import { Outbox } from "./outbox.js";
import { Replay } from "./replay.js";
import { stored } from "./settings.js";
import * as stage from "./stage.js";
import { Visitor } from "./visitor.js";
import { introduce, offerHelp } from "./welcome.js";

const STATUS = {
  new: "Ready to call",
  connecting: "Calling…",
  connected: "Connected",
  reconnecting: "Connection unsteady…",
  ended: "Call ended",
};
/** About two minutes of them. After that, a waiting message might go with nobody watching. */
const MOST_REDIALS = 28;

const visitor = new Visitor();
const outbox = new Outbox(render);
const keypad = new Keypad({ send: pressKeys, typing: () => call?.typing() });
const endings = [];
let signedInAs;
let call;
let replay;
let callerHasSpoken = false;
let secretAsked = false;
let redials = 0;
let redial;

const chosenService = () => visitor.services.find(({ id }) => id === $("service").value);
const access = () => ({ service: $("service").value, token: visitor.token });
const inCall = () => Boolean(call) && call.state !== "ended";

function welcomeVisitor() {
  const wanted = $("service").value || new URLSearchParams(location.search).get("service");
  $("service").replaceChildren(...visitor.services.map(({ id }) => new Option(id, id, false, id === wanted)));
  const service = chosenService();
  const signedIn = service && `${service.id} ${service.operator}`;
  // What one key showed is not left on the screen for another that opens less.
  if (signedInAs && signedIn !== signedInAs && !(service?.id === wanted && service.operator)) reset();
  signedInAs = signedIn;
  introduce(service, send);
  complainOnce(visitor.problem?.message);
  deliver();
}

function reset() {
  const ended = call;
  call = undefined;
  ended?.hangUp();
  replay?.close();
  replay = undefined;
  for (const ending of endings.splice(0)) ending.close();
  stopRedialling();
  outbox.clear();
  stage.clear();
  render();
}

function render() {
  const service = chosenService();
  document.body.classList.toggle("operator", Boolean(service?.operator));
  document.body.classList.toggle("calling", inCall());
  $("service").hidden = visitor.services.length < 2;
  $("title").textContent = service ? sentence(service.id) : "Holdless";
  if (!replay && $("status").textContent !== status()) $("status").textContent = status();
  $("clock").hidden = !replay && !call?.id;
  $("call").lastChild.textContent = inCall() ? "Hang up" : "Call";
  $("microphone").ariaPressed = String(Boolean(call?.listening));
  $("message").placeholder = call?.id && !inCall() ? "Type to start a new call" : "Type a message";
  $("service").disabled = $("open-calls").disabled = $("open-key").disabled = inCall();
  $("compose").hidden = Boolean(replay);
  $("player").hidden = !replay;
  if (!inCall()) keypad.close();
  outbox.explain(...whyMessagesWait());
  const mayBegin = inCall() ? !callerHasSpoken : !$("transcript").children.length;
  offerHelp({ examples: !replay && mayBegin && $("outbox").hidden, hint: !replay });
}

/** An alert is read out each time that it is set, and each new attempt may fail in the same way. */
function complainOnce(message = "") {
  if ($("problem").textContent !== message) stage.complain(message);
}

function status() {
  if (!chosenService()) {
    if (!visitor.problem) return "Loading…";
    return visitor.problem.code === "unauthorized" ? "Not signed in" : visitor.problem.passing ? "Trying again…" : "Not connected";
  }
  if (call?.state === "connecting" && call.skipMicrophone) return "Waiting for the microphone…";
  if (call?.state === "connected" && !call.listening) return "Microphone off";
  if (redials && outbox.due) return "Trying again…";
  if (call?.failure) return call.id ? "Call lost" : "Not connected";
  return STATUS[call?.state ?? "new"];
}

/** The reason, and perhaps a button's label and what it does. */
function whyMessagesWait() {
  if (outbox.stranded) return ["The call ended before the gateway confirmed this.", inCall() ? "Send in this call" : "Send in a new call", sendAgain];
  if (!chosenService() && visitor.problem?.code === "unauthorized") return ["Waiting for a key.", "Enter a key", () => visitor.askForKey()];
  if (!chosenService() || redial || (redials && !call?.id && inCall())) return ["Waiting for the gateway. This goes as soon as it takes the call."];
  if (!inCall()) return ["Not sent, since the call did not go through.", "Try again", sendAgain];
  if (call.skipMicrophone) return ["Waiting for you to allow or block the microphone.", "Go on without it", call.skipMicrophone];
  return [{ connecting: "Waiting for the call to connect.", reconnecting: "Waiting for the connection to come back." }[call.state] ?? "Waiting for the gateway to confirm this."];
}

function send(text) {
  if (!outbox.add(text, { secret: inCall() && secretAsked, expected: call?.state === "connected" })) {
    stage.complain("Too many messages are waiting. Discard one, or wait for them to go.");
    return false;
  }
  stopRedialling();
  deliver();
  return true;
}

function sendAgain() {
  outbox.release();
  stopRedialling();
  deliver();
}

/** Send what waits, and place a call for it if there is none. */
function deliver() {
  if (outbox.due && call?.state === "connected") {
    callerHasSpoken = true;
    endings.at(-1).expectWork();
    outbox.send(call);
  } else if (outbox.due && !inCall() && chosenService()) place({ microphone: false });
  render();
}

function stopRedialling() {
  clearTimeout(redial);
  redial = undefined;
  redials = 0;
}

function pressKeys(keys) {
  if (call?.state !== "connected") return false;
  call.press(keys);
  callerHasSpoken = true;
  endings.at(-1).expectWork();
  // The operator gets the gateway's own event, with any secret taken out.
  if (!chosenService().operator) stage.add({ type: "keys", t: 0, text: "•".repeat(keys.length - 1) || "#" });
  return true;
}

function place(options) {
  if (replay) reset();
  clearTimeout(redial);
  redial = undefined;
  if (!redials) stage.complain();
  callerHasSpoken = keypad.secret = secretAsked = false;
  const placed = (call = new Call(access()));
  const ending = new Ending(placed, access());
  const on = (type, handle) => placed.addEventListener(type, ({ detail }) => call === placed && handle(detail));
  on("event", (event) => {
    stage.addLive(event);
    callerHasSpoken ||= event.type === "caller";
    if (event.type === "caller") render();
  });
  on("received", (id) => outbox.remove(id));
  on("secret", (asked) => (keypad.secret = secretAsked = asked));
  on("state", (state) => {
    if (state === "connected" && !endings.includes(ending)) begin(ending);
    if (state === "ended") end(ending);
    if (state === "connected") deliver();
    else render();
  });
  on("problem", ({ code, message }) => {
    if (code === "unauthorized") return visitor.askForKey("Your key is no longer accepted. It may have expired.");
    const lost = placed.id && code === "unreachable" ? "The call was lost. " : "";
    complainOnce(lost + message + (code === "microphone" ? " You can type in the meantime." : ""));
  });
  placed.start(options);
}

function begin(ending) {
  if (redials) stage.complain();
  stopRedialling();
  for (const earlier of endings) earlier.onStage = false;
  endings.push(ending);
  makeRoom();
}

function end(ending) {
  stage.stop();
  if (call.id) {
    outbox.strand();
    // The next call would not know these words for a secret, and would keep them.
    if (secretAsked) $("message").value = "";
    ending.follow();
  } else if (outbox.due && call.failure?.passing && redials < MOST_REDIALS) {
    redial = setTimeout(() => {
      redial = undefined;
      deliver();
    }, backOff(redials++));
  } else stopRedialling();
}

function openRecord(summary) {
  $("calls-dialog").close();
  reset();
  replay = new Replay();
  render();
  $("status").textContent = started(summary);
  replay.open(summary, visitor.token);
}

visitor.addEventListener("change", welcomeVisitor);

// The buttons move when a call begins or ends, so a double click's second half could hit any.
for (const group of [$("call").parentElement, $("examples")]) {
  group.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
}
$("call").onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();

$("call").onclick = async () => {
  if (inCall()) return call.justPlaced || call.hangUp();
  if (!chosenService()) await visitor.load();
  stopRedialling();
  if (chosenService() && !inCall()) place();
};

$("close-replay").onclick = reset;
$("service").onchange = () => {
  reset();
  welcomeVisitor();
};

$("microphone").onclick = () => {
  stage.complain();
  call.setMicrophone(!call.listening);
};

$("message").oninput = () => call?.typing();
$("compose").onsubmit = (event) => {
  event.preventDefault();
  const text = $("message").value.trim();
  if (text && send(text)) $("message").value = "";
};

$("open-calls").onclick = () => {
  $("calls-dialog").showModal();
  listCalls(access(), openRecord);
};

for (const button of document.querySelectorAll(".dismiss")) button.onclick = () => button.closest("dialog").close();

$("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  stored("localStorage", "theme", (dataset.theme = dark ? "light" : "dark"));
};

document.documentElement.dataset.theme = stored("localStorage", "theme") ?? "";
reset();
visitor.start();
