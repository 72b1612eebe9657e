import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { LogOut, X } from "lucide-react";
import { client, unwrapResponse } from "../api/client";
import { IconButton } from "../design/controls";

/** The sign-out button. Rendered only in a session, which a server without tokens never has. */
export function SignOut() {
  const queryClient = useQueryClient();
  const session = useQuery({
    queryKey: ["session"],
    queryFn: () => unwrapResponse(client.GET("/api/v1/session")),
    // The request renews the cookie, which otherwise expires after 15 minutes.
    refetchInterval: (query) => query.state.data?.signed_in === true && 4 * 60_000,
    refetchIntervalInBackground: true,
  });
  const signOut = useMutation({
    mutationFn: () => unwrapResponse(client.DELETE("/api/v1/session")),
    onSuccess: () => queryClient.resetQueries(),
  });
  if (!session.data?.signed_in) return null;
  return (
    <>
      <IconButton icon={LogOut} label="Sign out" onClick={() => signOut.mutate()} />
      {signOut.error && (
        <div className="card inline sign-out-error" role="alert" data-tone="red">
          Sign-out failed, so you are still signed in: {signOut.error.message}
          <IconButton icon={X} label="Dismiss" onClick={signOut.reset} />
        </div>
      )}
    </>
  );
}
