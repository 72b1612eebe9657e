package web

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; " +
	"font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

func setSecurityHeaders(c *gin.Context) {
	c.Header("Content-Security-Policy", contentSecurityPolicy)
	c.Header("X-Content-Type-Options", "nosniff")
	c.Header("Referrer-Policy", "same-origin")
	c.Header("Cross-Origin-Resource-Policy", "same-origin")
}

// rejectCrossOrigin protects a loopback server, which may have no tokens, from other web pages.
// It detects DNS rebinding by the Host header, and cross-origin requests by the Origin header.
func (s *Server) rejectCrossOrigin(c *gin.Context) {
	if !s.loopback {
		return
	}
	host := (&url.URL{Host: c.Request.Host}).Hostname()
	if !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() && !s.allowsHost(host) {
		abortWithDetail(c, http.StatusForbidden, fmt.Sprintf("host %q is not a loopback name: behind a proxy, add it to allowed_hosts", host))
		return
	}
	if header := c.GetHeader("Origin"); header != "" {
		origin, err := url.Parse(header)
		if err != nil || !strings.EqualFold(origin.Host, c.Request.Host) && !s.allowsHost(origin.Hostname()) {
			abortWithDetail(c, http.StatusForbidden, fmt.Sprintf("origin %q is not this server's: cross-origin requests are not allowed", header))
		}
	}
}

func (s *Server) allowsHost(host string) bool {
	return slices.ContainsFunc(s.options.AllowedHosts, func(allowed string) bool { return host != "" && strings.EqualFold(allowed, host) })
}
