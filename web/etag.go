package web

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/gin-gonic/gin"

	"ripple/query"
)

const etagKey = "etag"

// isCrossSystemRoute reports whether route is of one system, and its result depends on other systems too.
func isCrossSystemRoute(route string) bool {
	_, name, _ := strings.Cut(strings.TrimSuffix(route, path.Ext(route)), "/:system/")
	return name == "impact" || name == "impact/dependents"
}

// checkETag responds with 304 if the system's version matches If-None-Match. The version is read before
// the query runs, so a concurrent write causes an extra download and never a stale response.
func (s *Server) checkETag(c *gin.Context) {
	c.Header("Cache-Control", "private, no-cache")
	system := c.Param("system")
	if isCrossSystemRoute(c.FullPath()) {
		system = ""
	}
	c.Request = c.Request.WithContext(query.WithHeadReuse(c.Request.Context()))
	version, err := s.reader.Version(c.Request.Context(), system)
	if err != nil {
		abortWithError(c, toStatusError(c, err))
		return
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", s.options.Version, version, c.Request.RequestURI))
	tag := fmt.Sprintf(`"%x"`, sum[:16])
	c.Set(etagKey, "W/"+tag) // weak, because compression changes the bytes
	if strings.Contains(c.GetHeader("If-None-Match"), tag) {
		c.Header("ETag", "W/"+tag)
		c.AbortWithStatus(http.StatusNotModified)
	}
}

// omitETagIfPartial keeps clients from caching a page that omits a system, which may become readable without a write.
func omitETagIfPartial[Request any, Item query.Row](
	runQuery func(context.Context, Request) (query.Page[Item], error),
) func(context.Context, Request) (query.Page[Item], error) {
	return func(ctx context.Context, request Request) (query.Page[Item], error) {
		page, err := runQuery(ctx, request)
		if len(page.Unreadable) > 0 {
			getGinContext(ctx).Set(etagKey, "")
		}
		return page, err
	}
}
