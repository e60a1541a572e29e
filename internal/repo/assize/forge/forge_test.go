package forge

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/testkit"
)

func TestATokenThatCannotReadChecksIsNamedAsTheCause(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"message": "Resource not accessible by personal access token"}`, http.StatusForbidden)
	}))
	defer server.Close()
	c, err := New(charter.GitHub{Repository: "acme/app", API: server.URL + "/api/v3"}, func(string) string { return "dummy" })
	testkit.Must(t, err)
	if _, green, err := c.Checks(t.Context(), "abc"); green || err == nil || !strings.Contains(err.Error(), "fine-grained") {
		t.Fatalf("got %v, %v", green, err)
	}
}
