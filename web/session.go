package web

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"
)

const (
	sessionCookie = "ripple_session"
	// cookieLifetime is how long a cookie is valid. A request renews one that is older than renewalInterval.
	cookieLifetime  = 15 * time.Minute
	renewalInterval = time.Minute
	// sessionLifetime limits renewal, and so how long a revocation is stored.
	sessionLifetime = 12 * time.Hour
)

// session is the content of a cookie. It is signed with its read token, so any server with that token can
// verify it, and removing the token invalidates it.
type session struct {
	token *token
	// id is constant across renewals, so a revocation covers every copy of the cookie.
	id string
	// startedAt and renewedAt are Unix times in seconds.
	startedAt, renewedAt int64
	isSecure             bool
}

const sessionFormat = "%s %d %d %t"

func (s session) getEndTime() time.Time { return time.Unix(s.startedAt, 0).Add(sessionLifetime) }

func (s session) encode() string {
	payload := fmt.Sprintf(sessionFormat, s.id, s.startedAt, s.renewedAt, s.isSecure)
	signature := hmac.New(sha256.New, []byte(s.token.secret))
	signature.Write([]byte(payload))
	return fmt.Sprintf("%s.%x", strings.ReplaceAll(payload, " ", "."), signature.Sum(nil))
}

// decodeSession returns the session of the request's cookie if a read token signed it. It may be expired or revoked.
func (s *Server) decodeSession(c *gin.Context) (decoded session, isSigned bool) {
	value, _ := c.Cookie(sessionCookie) // empty when absent
	if _, err := fmt.Sscanf(strings.ReplaceAll(value, ".", " "), sessionFormat, &decoded.id, &decoded.startedAt, &decoded.renewedAt, &decoded.isSecure); err != nil {
		return session{}, false
	}
	for _, decoded.token = range s.tokens {
		if decoded.token.permission == readPermission && hmac.Equal([]byte(value), []byte(decoded.encode())) {
			return decoded, true
		}
	}
	return session{}, false
}

// startSession returns the cookie of a new session for readToken.
func startSession(c *gin.Context, readToken *token) http.Cookie {
	// The server uses plain HTTP, so only these headers show that a proxy terminates TLS.
	isSecure := strings.HasPrefix(c.GetHeader("Origin"), "https://") || c.GetHeader("X-Forwarded-Proto") == "https"
	now := time.Now().Unix()
	return newCookie(session{readToken, rand.Text(), now, now, isSecure}.encode(), cookieLifetime, isSecure)
}

// resumeSession returns the token of the request's session, or nil if it has no valid one. It renews the cookie.
func (s *Server) resumeSession(c *gin.Context) (*token, error) {
	current, isSigned := s.decodeSession(c)
	now := time.Now()
	age := now.Sub(time.Unix(current.renewedAt, 0))
	if !isSigned || age >= cookieLifetime || now.After(current.getEndTime()) {
		return nil, nil
	}
	if isRevoked, err := s.revocations.contains(c.Request.Context(), current.id); isRevoked || err != nil {
		return nil, err
	}
	if age >= renewalInterval {
		current.renewedAt = now.Unix()
		http.SetCookie(c.Writer, new(newCookie(current.encode(), cookieLifetime, current.isSecure)))
	}
	return current.token, nil
}

// newCookie returns the session cookie with value. A negative lifetime deletes it.
func newCookie(value string, lifetime time.Duration, isSecure bool) http.Cookie {
	return http.Cookie{
		Name: sessionCookie, Value: value, Path: apiRoot, MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: isSecure,
	}
}

// Session is the sign-in state, which a page cannot read from its HttpOnly cookie.
type Session struct {
	SignedIn bool `json:"signed_in"`
}

type sessionResponse struct {
	CacheControl string `header:"Cache-Control"`
	Body         Session
}

func (s *Server) getSession(ctx context.Context, _ *struct{}) (*sessionResponse, error) {
	c := getGinContext(ctx)
	readToken, err := s.resumeSession(c)
	if err != nil {
		return nil, toStatusError(c, err)
	}
	return &sessionResponse{"no-store", Session{readToken != nil}}, nil
}

// SignIn is the request body that creates a session.
type SignIn struct {
	Token string `json:"token" doc:"A read token."`
}

type signInRequest struct{ Body SignIn }

type cookieResponse struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

func (s *Server) signIn(ctx context.Context, request *signInRequest) (*cookieResponse, error) {
	presented := s.tokens.find(request.Body.Token)
	if presented == nil || presented.permission != readPermission {
		return nil, huma.Error401Unauthorized("token is not a read token of this server")
	}
	return &cookieResponse{startSession(getGinContext(ctx), presented)}, nil
}

func (s *Server) signOut(ctx context.Context, _ *struct{}) (*cookieResponse, error) {
	c := getGinContext(ctx)
	// An expired cookie is revoked too, since a copy of it may have been renewed.
	current, isSigned := s.decodeSession(c)
	if isSigned {
		if err := s.revocations.add(ctx, current.id, current.getEndTime()); err != nil {
			return nil, toStatusError(c, err) // the browser keeps its cookie, so the user can retry
		}
	}
	return &cookieResponse{newCookie("", -time.Second, current.isSecure)}, nil
}
