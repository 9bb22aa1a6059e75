// A seat's WebSocket connection, which reconnects with exponential backoff.

import { createApiError } from "../api.js";

const MIN_RETRY_DELAY_MS = 300;
const MAX_RETRY_DELAY_MS = 4000;
const SILENCE_TIMEOUT_MS = 4000; // the server sends at least one message every 1.5 seconds
const REJECTED_CLOSE_CODE = 4000; // the server's close code for a permanent error, which is not retried

export class TableConnection {
  #socket;
  #pendingRequests = new Map();
  #lastRequestId = 0;
  #silenceTimer;
  #retryDelayMs = MIN_RETRY_DELAY_MS;

  /** `listener` has `onState(state)`, `onOffline()` and `onRejected(error)`. */
  constructor(table, token, listener, signal) {
    Object.assign(this, { table, token, listener, signal });
    signal.addEventListener("abort", () => this.#closeSocket());
    this.#openSocket();
  }

  /** Send a request of `type`, and return a promise of the response. */
  sendRequest(type, fields = {}) {
    return new Promise((resolve, reject) => {
      if (this.#socket.readyState !== WebSocket.OPEN) return reject(createApiError({ code: "offline" }));
      this.#pendingRequests.set(++this.#lastRequestId, { resolve, reject });
      this.#socket.send(JSON.stringify({ type, id: this.#lastRequestId, ...fields }));
    });
  }

  #openSocket() {
    if (this.signal.aborted) return;
    const url = new URL(`api/tables/${this.table}/socket`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.#socket = new WebSocket(url);
    this.#socket.onopen = () => this.#socket.send(JSON.stringify({ token: this.token }));
    this.#socket.onmessage = (event) => this.#handleMessage(JSON.parse(event.data));
    this.#socket.onclose = (event) => this.#handleClose(event);
    this.#restartSilenceTimer();
  }

  #closeSocket() {
    clearTimeout(this.#silenceTimer);
    this.#socket.onmessage = this.#socket.onclose = null; // on a cut network, the close event may take minutes
    this.#socket.close();
  }

  #restartSilenceTimer() {
    clearTimeout(this.#silenceTimer);
    this.#silenceTimer = setTimeout(() => this.#handleClose({}), SILENCE_TIMEOUT_MS);
  }

  #handleMessage({ id, state, answer, error }) {
    this.#restartSilenceTimer();
    this.#retryDelayMs = MIN_RETRY_DELAY_MS;
    if (state) this.listener.onState(state);
    const request = this.#pendingRequests.get(id);
    this.#pendingRequests.delete(id);
    if (error) request?.reject(createApiError(error));
    else request?.resolve(answer);
  }

  #handleClose({ code, reason }) {
    this.#closeSocket();
    for (const { reject } of this.#pendingRequests.values()) reject(createApiError({ code: "offline" }));
    this.#pendingRequests.clear();
    if (code === REJECTED_CLOSE_CODE)
      return this.listener.onRejected(createApiError({ code: reason, message: reason }));
    this.listener.onOffline();
    setTimeout(() => this.#openSocket(), this.#retryDelayMs);
    this.#retryDelayMs = Math.min(2 * this.#retryDelayMs, MAX_RETRY_DELAY_MS);
  }
}
