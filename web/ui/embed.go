// Package ui embeds the built web UI. The build is committed, so that installing Ripple needs no Node.js.
package ui

import (
	"embed"
	"io/fs"
)

//go:embed dist
var built embed.FS

// Files returns the build, with index.html at its root. The names under assets/ contain a hash of their content.
func Files() fs.FS {
	files, err := fs.Sub(built, "dist")
	if err != nil {
		panic(err) // fs.Sub fails only on a malformed path
	}
	return files
}
