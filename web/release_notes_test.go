package web_test

import (
	"net/http"
	"testing"

	"ripple/query"
	"ripple/web"
)

func TestReleaseNotes_StartAtThePrecedingRelease(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	for _, release := range [][2]string{{"1.9.0", "S"}, {"1.10.0", "S,M"}, {"2.0.0-rc.1", "S,M,L"}, {"2.0.0", "S,M,L,X"}, {"1.10.1", "M,S"}} {
		revision := newEnumRevision(release[1])
		revision.Labels = release[:1]
		s.upload(revision)
	}
	for to, from := range map[string]string{"1.10.0": "1.9.0", "1.10.1": "1.10.0", "2.0.0": "1.10.0"} {
		notes := decodeJSON[query.ReleaseNotes](t, s.get(http.StatusOK, shopPath+"/release-notes?to="+to))
		if notes.From != from || notes.To != to || notes.Changes.Total == 0 {
			t.Errorf("to=%s: got %+v, expected changes from %s", to, notes, from)
		}
	}
	s.get(http.StatusBadRequest, shopPath+"/release-notes?to=1.9.0")
}
