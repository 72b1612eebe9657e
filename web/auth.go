package web

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"ripple/query"
)

// configureAccess sets the server's tokens. It returns an error if one is invalid, or if the server is exposed without any.
func (s *Server) configureAccess() (err error) {
	if s.tokens, err = parseTokens(s.options); err != nil {
		return err
	}
	if s.options.GenerateToken && len(s.options.ReadTokens)+len(s.options.WriteTokens) == 0 {
		s.generatedToken = &token{secret: rand.Text(), permission: readPermission}
		s.tokens, s.options.ReadOnly = append(s.tokens, s.generatedToken), true
	}
	const remedy = "set RIPPLE_READ_TOKENS and RIPPLE_WRITE_TOKENS, for example to the output of `openssl rand -hex 32`"
	switch {
	case len(s.tokens) == 0 && !s.loopback:
		return fmt.Errorf("%q is not a loopback address, so the server needs tokens: %s", s.options.Listen, remedy)
	case len(s.tokens) == 0 && len(s.options.AllowedHosts) > 0:
		return fmt.Errorf("allowed_hosts exposes the server through a proxy, so it needs tokens: %s", remedy)
	}
	return nil
}

// requirePermission returns middleware that checks the bearer token or the session cookie, and limits
// the request's context to the token's systems.
func (s *Server) requirePermission(required permission) gin.HandlerFunc {
	return func(c *gin.Context) {
		if required == writePermission && s.options.ReadOnly {
			abortWithDetail(c, http.StatusForbidden, "this server accepts no uploads: run `ripple serve` with RIPPLE_WRITE_TOKENS set")
			return
		}
		if len(s.tokens) == 0 {
			return
		}
		switch presented, err := s.authenticate(c, required); {
		case err != nil:
			abortWithError(c, toStatusError(c, err))
		case presented == nil:
			c.Header("WWW-Authenticate", `Bearer realm="ripple"`)
			abortWithDetail(c, http.StatusUnauthorized, fmt.Sprintf("send a %s token as `Authorization: Bearer TOKEN`", required))
		case !presented.allows(required):
			abortWithDetail(c, http.StatusForbidden, fmt.Sprintf("this route requires a %s token", required))
		case presented.systems != nil:
			c.Request = c.Request.WithContext(query.WithSystems(c.Request.Context(), presented.systems))
		}
	}
}

// authenticate returns the request's bearer token, else the token of its session, else nil. An upload has no session.
func (s *Server) authenticate(c *gin.Context, required permission) (*token, error) {
	scheme, secret, _ := strings.Cut(c.GetHeader("Authorization"), " ")
	if bearer := s.tokens.find(secret); bearer != nil && strings.EqualFold(scheme, "Bearer") {
		return bearer, nil
	}
	if required == writePermission {
		return nil, nil
	}
	return s.resumeSession(c)
}

// redeemURLToken handles [Server.SignInURL]: it starts a session, and redirects to a URL without the token.
// It accepts only the generated token, because a proxy may log the URL and a configured token outlives the process.
func (s *Server) redeemURLToken(c *gin.Context) {
	secret, hasToken := c.GetQuery("token")
	if !hasToken || c.Request.URL.Path != "/" {
		return
	}
	if presented := s.tokens.find(secret); presented != nil && presented == s.generatedToken {
		http.SetCookie(c.Writer, new(startSession(c, presented)))
	}
	c.Header("Cache-Control", "no-store")
	c.Redirect(http.StatusSeeOther, "/")
	c.Abort()
}
