import { useEffect, useState } from "react";
import { refreshSoon } from "~/api/client";
import { socket } from "~/api/socket";

const NORMAL_CLOSURE = 1000;

/** Says when the connection is lost, and catches up on what was missed when it returns. */
export function ConnectionNotice() {
  const [isLost, setLost] = useState(false);

  useEffect(() => {
    const stopWatchingLoss = socket.on("closed", (event) => {
      if (event instanceof CloseEvent && event.code === NORMAL_CLOSURE) return;
      setLost(true);
      // The session may have ended, which only an ordinary request can tell.
      refreshSoon();
    });
    const stopWatchingReturn = socket.on("connected", () => {
      setLost(false);
      refreshSoon();
    });
    return () => {
      stopWatchingLoss();
      stopWatchingReturn();
    };
  }, []);

  return (
    <div role="status">
      {isLost && <p className="connection">Reconnecting… Your drafts are kept on this device.</p>}
    </div>
  );
}
