package court

import (
	"context"
	"strconv"
	"time"

	"bailiff/internal/team/courtapi"
)

// Health is the answer of a Court that can read its register.
type Health struct {
	Status  string `json:"status"`
	Entries int64  `json:"entries"`
}

func (c *Court) serviceRoutes() []Route {
	return []Route{
		Handle("GET "+v1+"/court", "The Court's key, and whether enrolment is open", Public,
			func(ctx context.Context, _ *Call, _ None) (courtapi.Info, error) {
				ring, err := c.Keys(ctx, c.DB)
				if err != nil {
					return courtapi.Info{}, err
				}
				return courtapi.Info{Key: ring.Newest(), Open: c.OpenEnrolment, Successions: ring.Successions}, nil
			}),
		Handle("GET "+v1+"/instruments/manifest", "The signed index of the law", Public, c.lawIndex),
		Handle("GET "+v1+"/instruments/{id}", "An instrument: the version in force, or the one named", Public, c.instrument).Takes("version"),
		Handle("GET /healthz", "Whether the Court can read its register", Public,
			func(ctx context.Context, _ *Call, _ None) (Health, error) {
				ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
				defer cancel()
				size, _, err := c.Register.Checkpoint(ctx)
				return Health{"ok", size}, err
			}),
		Handle("GET /metrics", "Prometheus metrics", Public, c.exposeMetrics),
		Handle("GET /openapi.json", "This description", Public, c.openAPI),
	}
}

func (c *Court) lawIndex(ctx context.Context, _ *Call, _ None) (Raw, error) {
	book, err := c.Law(ctx)
	if err != nil {
		return Raw{}, err
	}
	signers, err := c.signers(ctx, c.DB)
	if err != nil {
		return Raw{}, err
	}
	index, err := book.Index(signers...)
	return Raw{Type: plainText, Body: index}, err
}

func (c *Court) instrument(ctx context.Context, call *Call, _ None) (Raw, error) {
	book, err := c.Law(ctx)
	if err != nil {
		return Raw{}, err
	}
	version := call.URL.Query().Get("version")
	if version == "" {
		book = book.InForce(c.Now())
	}
	for _, i := range book {
		if i.ID == call.PathValue("id") && (version == "" || version == strconv.Itoa(i.Version)) {
			return Raw{Type: "text/markdown; charset=utf-8", Body: []byte(i.Text)}, nil
		}
	}
	return Raw{}, courtapi.NotFound("there is no such instrument")
}
