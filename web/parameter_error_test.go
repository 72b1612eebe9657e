package web_test

import (
	"net/http"
	"strings"
	"testing"

	"ripple/web"
)

func TestWhatIf_ErrorLocatesUnknownConstruct(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	s.upload(newEnumRevision("S"))
	response := s.get(http.StatusNotFound, shopPath+"/impact?whatif=Size&whatif=Absent")
	if expected := `"location":"query.whatif[1]"`; !strings.Contains(response.body, expected) {
		t.Errorf("the body is %s, expected it to contain %s", response.body, expected)
	}
}
