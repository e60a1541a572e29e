package court_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/mail"
	"net/textproto"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/tidwall/gjson"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/courttest"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
)

func TestOpenAPIDescribesEveryRoute(t *testing.T) {
	c := courttest.Open(t, court.Options{Modules: modules.All()})
	paths := gjson.Get(get(c, "/openapi.json").body, "paths").Map()
	for _, route := range c.Routes() {
		method, path, _ := strings.Cut(strings.ReplaceAll(route.Pattern, "...", ""), " ")
		if op := paths[path].Get(strings.ToLower(method)); op.Get("summary").String() == "" || op.Get("security.0").Exists() == (route.Access == court.Public) {
			t.Errorf("%s is described as %s", route.Pattern, op)
		}
	}
	ann := c.Machine("ann@example.com", "")
	_, err := c.Roll.SetRules(t.Context(), ann.Account, 0, []string{"no-publish"}, "", "")
	testkit.Must(t, err)
	_, err = ann.Lodge(t.Context(), documents(3)...)
	testkit.Must(t, err)
	_, err = ann.Seal(t.Context(), courttest.Chain(t, ann.Signer, "codex:s1", "a", 0))
	testkit.Must(t, err)
	for _, path := range []string{"/api/v1/agents/me", "/api/v1/chains", "/api/v1/consistency"} {
		var schema jsonschema.Schema
		var answer any
		testkit.Must(t, json.Unmarshal([]byte(paths[path].Get("get.responses.200.content.application/json.schema").Raw), &schema))
		testkit.Must(t, ann.Do(t.Context(), http.MethodGet, path, nil, &answer))
		resolved, err := schema.Resolve(nil)
		testkit.Must(t, err)
		testkit.Must(t, resolved.Validate(answer))
	}
}

func TestHealthAndMetrics(t *testing.T) {
	c := courttest.Open(t, court.Options{})
	value := func(name string) float64 {
		parser := expfmt.NewTextParser(model.LegacyValidation)
		families, err := parser.TextToMetricFamilies(strings.NewReader(get(c, "/metrics").body))
		testkit.Must(t, err)
		m := families["bailiff_court_"+name].GetMetric()[0]
		return m.GetGauge().GetValue() + m.GetCounter().GetValue() + float64(m.GetHistogram().GetSampleCount())
	}
	_, err := c.Machine("ann@example.com", "").Lodge(t.Context(), documents(300)...)
	testkit.Must(t, err)
	for name, want := range map[string]float64{"register_entries": 300, "database_up": 1, "requests_total": 2, "request_duration_seconds": 2} {
		if got := value(name); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	healthy := get(c, "/healthz")
	testkit.Must(t, c.Close())
	if broken := get(c, "/healthz"); healthy.status != http.StatusOK || broken.status != http.StatusServiceUnavailable || value("database_up") != 0 {
		t.Errorf("health was %+v, and with no database %+v", healthy, broken)
	}
}

func TestShutdownFinishesRequests(t *testing.T) {
	started, finish := make(chan struct{}), make(chan struct{})
	c := courttest.Open(t, court.Options{Modules: []court.Module{{Routes: func(*court.Court) []court.Route {
		return []court.Route{court.Handle("GET /slow", "", court.Public, func(ctx context.Context, _ *court.Call, _ court.None) (court.None, error) {
			close(started)
			<-finish
			return court.None{}, ctx.Err()
		})}
	}}}})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	results := make(chan error, 2)
	go func() { results <- c.Serve(ctx, listener, nil) }()
	go func() {
		results <- (&courtapi.Client{URL: "http://" + listener.Addr().String()}).Do(t.Context(), http.MethodGet, "/slow", nil, nil)
	}()
	<-started
	stop()
	select {
	case err := <-results:
		t.Fatalf("it ended with a request under way: %v", err)
	case <-time.After(50 * time.Millisecond):
	}
	close(finish)
	testkit.Must(t, <-results)
	testkit.Must(t, <-results)
}

// mailServer takes one letter on loopback, and sends back the commands and then the message.
func mailServer(t *testing.T) (address string, heard <-chan [2]string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	result := make(chan [2]string, 1)
	go func() {
		var commands, message string
		defer func() { result <- [2]string{commands, message} }()
		raw, err := listener.Accept()
		if err != nil {
			return
		}
		conn := textproto.NewConn(raw)
		defer conn.Close()
		replies := map[string]string{"EHLO": "250-mock\r\n250 AUTH PLAIN", "AUTH": "235 ok", "MAIL": "250 ok", "RCPT": "250 ok", "DATA": "354 go on", "QUIT": "221 bye"}
		for reply := "220 mock"; conn.PrintfLine("%s", reply) == nil; {
			if strings.HasPrefix(reply, "354") {
				data, _ := conn.ReadDotBytes()
				message, reply = string(data), "250 queued"
				continue
			}
			line, err := conn.ReadLine()
			if err != nil {
				return
			}
			commands, reply = commands+line+"\n", replies[line[:4]]
		}
	}()
	return listener.Addr().String(), result
}

func TestInvitationLetter(t *testing.T) {
	c := courttest.Open(t, court.Options{})
	i, err := c.Roll.Invite(t.Context(), roll.Invite{Email: "ann@example.com", Purpose: "Café\r\n.\r\nRCPT TO:<x@example.com>"})
	testkit.Must(t, err)
	address, heard := mailServer(t)
	mailer, err := court.NewSMTP("smtp://court:p%40ss@"+address, "The Court <court@example.com>")
	testkit.Must(t, err)
	testkit.Must(t, mailer.Send(t.Context(), court.InvitationLetter("https://court.example.com", c.PublicKey, i)))
	got := <-heard
	if strings.Count(got[0], "RCPT") != 1 || !strings.Contains(got[0], "RCPT TO:<ann@example.com>") ||
		!strings.Contains(got[0], base64.StdEncoding.EncodeToString([]byte("\x00court\x00p@ss"))) {
		t.Errorf("the server heard:\n%s", got[0])
	}
	message, err := mail.ReadMessage(strings.NewReader(got[1]))
	testkit.Must(t, err)
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	testkit.Must(t, err)
	if !strings.Contains(string(body), "bailiff join https://court.example.com --invite "+i.Token+" --court-key "+c.PublicKey) || !strings.Contains(string(body), "Café") {
		t.Errorf("the letter says:\n%s", body)
	}
}
