package export_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/export"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

func TestReplicasSendEachEventOnceItIsTaken(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		now, status := time.Now(), http.StatusServiceUnavailable
		options := court.Options{Database: newDatabase(), Modules: modules.All(), Now: func() time.Time { return now }}
		replicas := []*courttest.Court{courttest.Open(t, options), courttest.Open(t, options)}
		taken := make(chan string, 100)
		endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.Header.Get("Authorization") != "Bearer a=b" {
				t.Errorf("the headers are %v", r.Header)
			}
			if status == http.StatusOK {
				taken <- r.URL.Path + gjson.GetBytes(body, "resourceLogs.0.scopeLogs.0.logRecords.#.body.stringValue").Raw
			}
			w.WriteHeader(status)
		}))
		defer endpoint.Close()
		exporter, err := export.New(endpoint.URL+"/", "Authorization=Bearer%20a=b", time.Minute)
		testkit.Must(t, err)

		replicas[0].Invite("ann@example.com", "")
		if exporter.Send(t.Context(), replicas[0].Court) == nil {
			t.Error("a refusal is no error")
		}
		status = http.StatusOK
		for _, email := range []string{"bo@example.com", "cy@example.com"} {
			now = now.Add(time.Minute)
			replicas[0].Invite(email, "")
			slices.Reverse(replicas)
			for _, replica := range replicas {
				testkit.Must(t, exporter.Send(t.Context(), replica.Court))
			}
		}
		want := []string{"/v1/metrics", `/v1/logs["person.invited: ann@example.com","person.invited: bo@example.com"]`, "/v1/metrics", `/v1/logs["person.invited: cy@example.com"]`}
		var got []string
		for len(taken) > 0 {
			got = append(got, <-taken)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the endpoint took %q", got)
		}
	})
}
