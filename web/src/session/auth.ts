import { post } from "~/api/http";

export const SIGN_IN_PATH = "/sign-in";
const RETURN_PATH = "sie.return-path";

// Every change of user loads the page afresh, in every tab. So nothing that was read for one
// person (the cache, the socket, a form) is ever shown to the next.
const otherTabs = new BroadcastChannel("sie.session");
otherTabs.onmessage = () => location.replace("/");
addEventListener("pageshow", (event) => event.persisted && location.reload());

export async function signIn(secret: string) {
  await post("/auth/link", { secret });
  otherTabs.postMessage("changed");
  location.replace("/");
}

export async function signOut() {
  await post("/auth/sign-out", {});
  otherTabs.postMessage("changed");
  location.replace(SIGN_IN_PATH);
}

export function askToSignIn() {
  sessionStorage.setItem(RETURN_PATH, location.pathname);
  location.replace(SIGN_IN_PATH);
}

/** Where the person was going when they were asked to sign in. */
export function takeReturnPath() {
  const path = sessionStorage.getItem(RETURN_PATH);
  sessionStorage.removeItem(RETURN_PATH);
  return path;
}
