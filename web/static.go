package web

import (
	"io/fs"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"ripple/web/ui"
)

// newUIHandler serves the UI's files, and index.html for any other path outside the API.
func newUIHandler() gin.HandlerFunc {
	files := ui.Files()
	return func(c *gin.Context) {
		name := strings.TrimPrefix(c.Request.URL.Path, "/")
		info, err := fs.Stat(files, name)
		isFile, isAsset := err == nil && !info.IsDir(), strings.HasPrefix(name, "assets/")
		switch {
		case strings.HasPrefix(name+"/", "api/"), isAsset && !isFile, c.Request.Method != http.MethodGet && c.Request.Method != http.MethodHead:
			abortWithDetail(c, http.StatusNotFound, "there is no such route; "+apiRoot+"/openapi.json lists them")
			return
		case isAsset:
			c.Header("Cache-Control", "public, max-age=31536000, immutable") // an asset's name contains its hash
		default:
			c.Header("Cache-Control", "no-cache")
		}
		if !isFile {
			name = "index.html"
		}
		http.ServeFileFS(c.Writer, c.Request, files, name)
	}
}
