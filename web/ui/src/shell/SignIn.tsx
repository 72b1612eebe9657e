import { useMutation, useQueryClient } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { client, unwrapResponse } from "../api/client";
import { Notice } from "../design/containers";

export function SignIn() {
  const queryClient = useQueryClient();
  const signIn = useMutation({
    mutationFn: (token: string) => unwrapResponse(client.POST("/api/v1/session", { body: { token } })),
    onSuccess: () => queryClient.resetQueries(),
  });
  return (
    <Notice icon={KeyRound} tone="accent" title="Sign in to Ripple">
      <p>Enter a read token, or open the URL that the server printed when it started. A write token only uploads.</p>
      <form className="sign-in" action={(form) => signIn.mutate(String(form.get("token")).trim())}>
        <input className="field" type="password" name="token" aria-label="Token" placeholder="Read token" required />
        <button type="submit" className="button primary" disabled={signIn.isPending}>
          Sign in
        </button>
      </form>
      {signIn.error && <p role="alert">{signIn.error.message}</p>}
    </Notice>
  );
}
