import { useEffect, useState } from "react";
import { messageOf } from "~/api/errors";
import icon from "~/icon.svg";
import { Problem } from "~/ui/Problem";
import { SIGN_IN_PATH, signIn } from "./auth";

export function SignIn() {
  const [problem, setProblem] = useState(new URLSearchParams(location.search).get("error"));
  const [isBusy, setBusy] = useState(location.hash.length > 1);
  const [hasOidc, setHasOidc] = useState(false);

  useEffect(() => {
    function redeemLink() {
      const secret = location.hash.slice(1);
      if (!secret) return;
      history.replaceState(null, "", SIGN_IN_PATH);
      setBusy(true);
      signIn(secret).catch((error) => {
        setProblem(messageOf(error));
        setBusy(false);
      });
    }
    redeemLink();
    // A link pasted over this page changes only the fragment, and loads nothing.
    addEventListener("hashchange", redeemLink);
    return () => removeEventListener("hashchange", redeemLink);
  }, []);

  useEffect(() => {
    fetch("/auth/options")
      .then((response) => response.json())
      .then((options: { oidc: boolean }) => setHasOidc(options.oidc))
      .catch(() => setHasOidc(false));
  }, []);

  return (
    <main className="lone stack">
      <img src={icon} alt="" width={40} height={40} />
      <h1>Sign in</h1>
      <p className="quiet">
        The Socratic Inquiry Engine asks five questions, from your own documents, before you decide.
      </p>
      {isBusy ? (
        <p role="status">Signing you in…</p>
      ) : (
        <>
          <Problem>{problem}</Problem>
          {hasOidc && (
            <a className="button primary" href="/auth/oidc/start">
              Continue with your organisation’s account
            </a>
          )}
          <p>
            {hasOidc ? "Or open" : "Open"} the sign-in link that your administrator sent you. Each
            link works once, so ask for a new one if yours has been used.
          </p>
          <p className="quiet small">
            Running this server yourself? <code>sie serve</code> prints a link.
          </p>
        </>
      )}
    </main>
  );
}
