// Requests to tabane. Each carries the link's token, the language and the place being looked at.

import { t } from "./format.js";
import { recall, whereabouts } from "./state.js";

export const token = new URLSearchParams(location.search).get("token") ?? "";

/** tabane answered, and said no. */
export class Refusal extends Error {}

/** @param {string} path @param {Record<string, string>} query */
export function address(path, query = {}) {
  return `${path}?${new URLSearchParams({ token, lang: recall("language", ""), ...whereabouts(), ...query })}`;
}

/**
 * Throws an error whose message is for the reader.
 * @template T
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {FormData | object} [body]
 * @returns {Promise<T>}
 */
export async function call(route, query = {}, body) {
  /** @type {RequestInit} */
  let request = {};
  if (body instanceof FormData) request = { method: "POST", body };
  else if (body)
    request = {
      method: "POST",
      body: JSON.stringify(body),
      headers: { "content-type": "application/json" },
    };
  const lost = () => Promise.reject(new Error(t("unreachable")));
  const response = await fetch(address(`/api/${route}`, query), request).catch(lost);
  if (response.status === 422) throw new Refusal(await response.text());
  if (!response.ok) throw new Error(await response.text());
  return response.json().catch(lost);
}

/** @param {Record<string, string>} query Its `path` or its `ticket`. @param {Values} values @returns {Promise<Reply>} */
export async function command(query, values) {
  const body = new FormData();
  for (const [name, value] of Object.entries(values)) body.append(name, value);
  return call("command", query, body).catch((error) => ({
    kind: "answer",
    text: messageOf(error),
    failed: true,
    buttons: [],
    file: null,
  }));
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
