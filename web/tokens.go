package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

const minTokenLength = 16

// permission is what a token allows. A write token cannot read, so a leaked CI secret exposes nothing.
type permission string

const (
	readPermission    permission = "read"
	writePermission   permission = "write"
	metricsPermission permission = "metrics"
)

// token is a secret and what it allows.
type token struct {
	secret     string
	permission permission
	// systems are the only systems that the token may access. Nil allows all.
	systems []string
}

// allows reports whether t has the required permission. Metrics describe every system, so a read token
// includes them only if it is not limited.
func (t *token) allows(required permission) bool {
	return t.permission == required || required == metricsPermission && t.permission == readPermission && t.systems == nil
}

type tokenList []*token

// parseTokens returns the tokens of options. Its errors quote no part of an entry, which may be a secret.
func parseTokens(options Options) (tokens tokenList, err error) {
	for _, list := range []struct {
		permission permission
		entries    []string
	}{{readPermission, options.ReadTokens}, {writePermission, options.WriteTokens}, {metricsPermission, options.MetricsTokens}} {
		for i, entry := range list.entries {
			parsed, err := parseToken(list.permission, entry)
			if err == nil {
				err = tokens.checkConflict(parsed)
			}
			if err != nil {
				return nil, fmt.Errorf("entry %d of %s_tokens: %w", i+1, list.permission, err)
			}
			tokens = append(tokens, parsed)
		}
	}
	return tokens, nil
}

// parseToken parses an entry of the form "SECRET [SYSTEM ...]".
func parseToken(granted permission, entry string) (*token, error) {
	secret, names, isLimited := strings.Cut(entry, " ")
	if len(secret) < minTokenLength || strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, fmt.Errorf("a token must have at least %d ASCII characters and no spaces; separate the systems that follow it with spaces, not commas", minTokenLength)
	}
	parsed := &token{secret: secret, permission: granted}
	for name := range strings.FieldsSeq(names) {
		system, err := url.PathUnescape(name)
		if err != nil {
			return nil, errors.New("a system's name has an invalid percent-encoding: write % as %25")
		}
		parsed.systems = append(parsed.systems, system)
	}
	switch {
	case isLimited && parsed.systems == nil: // as from "$TOKEN $SYSTEMS" with an unset variable
		return nil, errors.New("the token is followed by a space but by no system")
	case isLimited && granted == metricsPermission:
		return nil, errors.New("a metrics token cannot be limited to systems")
	}
	return parsed, nil
}

// checkConflict returns an error if l has the secret of added with another permission or other systems.
func (l tokenList) checkConflict(added *token) error {
	switch existing := l.find(added.secret); {
	case existing == nil:
		return nil
	case existing.permission == readPermission && added.permission == writePermission:
		return errors.New("the token is set for both reading and writing: use different values in RIPPLE_READ_TOKENS and RIPPLE_WRITE_TOKENS")
	case existing.permission != added.permission || !slices.Equal(existing.systems, added.systems):
		return fmt.Errorf("the token is already in %s_tokens with different access: list each token once", existing.permission)
	}
	return nil
}

// find returns the token with secret, or nil.
func (l tokenList) find(secret string) *token {
	// Hashes have a fixed length, so the comparison time does not leak a token's length.
	sum := sha256.Sum256([]byte(secret))
	for _, candidate := range l {
		if expected := sha256.Sum256([]byte(candidate.secret)); hmac.Equal(sum[:], expected[:]) {
			return candidate
		}
	}
	return nil
}
