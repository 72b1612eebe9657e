// Package browser contains the tests that drive the web UI in Chromium, against the committed build
// and a real server.
package browser
