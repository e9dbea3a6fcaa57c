// <holdless-call token-url="/call-token">Talk to us</holdless-call>: a call button for any site.

import { Call } from "./call.js";

class CallButton extends HTMLElement {
  #button = Object.assign(document.createElement("button"), { type: "button" });
  #status = document.createElement("output");
  #label;
  #call;

  connectedCallback() {
    this.#label ??= this.textContent.trim() || "Call";
    this.#button.onclick = ({ detail: clicks }) => {
      if (clicks > 1 || this.#call?.justPlaced) return;
      if (this.#call) this.#call.hangUp();
      else this.#place();
    };
    this.#show("ended");
    this.replaceChildren(this.#button, " ", this.#status);
  }

  disconnectedCallback() {
    this.#call?.hangUp();
  }

  async #place() {
    if (this.getAttribute("state") !== "ended") return;
    this.#status.value = "";
    this.#show("connecting");
    const token = await this.#fetchToken().catch(() => undefined);
    if (!token || !this.isConnected) {
      this.#status.value = "Calls are not available just now.";
      return this.#show("ended");
    }
    const call = (this.#call = new Call({ token, service: this.getAttribute("service") }));
    call.addEventListener("state", () => this.#show(call.state));
    call.addEventListener("event", ({ detail }) => {
      this.dispatchEvent(new CustomEvent("holdless-event", { detail, bubbles: true }));
    });
    call.addEventListener("problem", ({ detail }) => {
      this.#status.value = detail.message;
      if (detail.code === "microphone") call.hangUp();
    });
    await call.start();
  }

  async #fetchToken() {
    const options = { method: "POST", signal: AbortSignal.timeout(10000) };
    return (await (await fetch(this.getAttribute("token-url"), options)).json()).value;
  }

  #show(state) {
    if (state === "ended") this.#call = undefined;
    this.setAttribute("state", state);
    this.#button.textContent = { ended: this.#label, connecting: "Calling…" }[state] ?? "Hang up";
  }
}

customElements.define("holdless-call", CallButton);
