import { ServerError } from "@apollo/client";
import { CSRF_HEADER } from "./endpoint";

/** For the few routes outside GraphQL. `alsoAccepted` is a status whose body the caller reads. */
export async function post(path: string, body: FormData | object, alsoAccepted?: number) {
  const request =
    body instanceof FormData
      ? { headers: CSRF_HEADER, body }
      : {
          headers: { ...CSRF_HEADER, "Content-Type": "application/json" },
          body: JSON.stringify(body),
        };
  const response = await fetch(path, { method: "POST", ...request });
  if (response.ok || response.status === alsoAccepted) return response;
  throw new ServerError(response.statusText, { response, bodyText: await response.text() });
}
