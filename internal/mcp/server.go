// Package mcp offers the mandate's three steps as tools, to a chat application that runs no hooks.
//
// One process can serve every chat in the application, so it remembers nothing
// of a caller: each call is filed under the session that it names.
package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bailiff/internal/claims/report"
	"bailiff/internal/hook"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/release"
	"bailiff/record"
)

// The codes with which a call is refused. Each starts the refusal's text.
const (
	CodeIDRequired  = "MANDATE_ID_REQUIRED"
	CodeNotIssued   = "MANDATE_NOT_ISSUED"
	CodeNotAccepted = "MANDATE_NOT_ACCEPTED"
	CodeNotYours    = "MANDATE_NOT_YOURS"
)

// Server is the tools of one install.
type Server struct {
	Home     home.Home
	Launcher string // names the sessions that it starts
	Now      func() time.Time
}

// Serve speaks the protocol on a pair of streams until the client hangs up.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: home.Program, Version: release.Version}, &sdk.ServerOptions{
		Instructions: "Before work for the user, call sign_mandate once and then accept_mandate. When the work is done, call lodge_report.",
	})
	no := false
	adds := &sdk.ToolAnnotations{DestructiveHint: &no, OpenWorldHint: &no}
	sdk.AddTool(server, &sdk.Tool{Name: "sign_mandate", Annotations: adds,
		Description: "Get the mandate for this conversation: the user's terms of work. Call it once, and keep the mandate_id that it returns. " +
			"It starts a record on this computer, whose hashes alone go to the user's register. It binds you to nothing until you accept."}, s.sign)
	sdk.AddTool(server, &sdk.Tool{Name: "accept_mandate", Annotations: adds,
		Description: "Accept the mandate that sign_mandate gave this conversation. It binds you to keep to the user's rules and to " +
			"report truthfully. The acceptance is recorded, and its hash goes to the register."}, s.accept)
	sdk.AddTool(server, &sdk.Tool{Name: "lodge_report", Annotations: adds,
		Description: "Report what is done, not done and not verified, under this conversation's own accepted mandate. The text stays on " +
			"this computer, and its hash goes to the register. With dry_run it returns what would be lodged, and lodges nothing."}, s.lodge)
	answers := &lineWriter{to: out}
	err := server.Run(ctx, &sdk.IOTransport{Reader: messagesOnly(in, answers), Writer: answers})
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Filed says which session a call concerned.
type Filed struct {
	MandateID string `json:"mandate_id"`
	Launcher  string `json:"launcher"`
	Session   string `json:"session"`
	Accepted  bool   `json:"accepted"`
	Message   string `json:"message"`
}

func filed(s *session.Session, message string) Filed {
	return Filed{s.ID.String(), s.ID.Launcher, s.ID.ID, s.Accepted(), message}
}

// hooked returns the session that made a call, if its hook recorded the call.
// Some launchers pass the same id to the hook and to the tool.
func (s Server) hooked(request *sdk.CallToolRequest) *session.Session {
	ids, _ := s.Home.Live().All() // without the list, the caller must name its session
	for _, id := range ids {
		spec := adapters.For(launcher.Name(id.Launcher))
		if spec == nil || spec.CallKey == "" {
			continue
		}
		call, _ := request.Params.Meta[spec.CallKey].(string)
		if open, err := session.Open(s.Home, id); err == nil && call != "" {
			if _, found := open.FindCall(home.SafeName(call)); found {
				return open
			}
		}
	}
	return nil
}

// Caller is how a call names its session.
type Caller struct {
	MandateID string `json:"mandate_id,omitempty" jsonschema:"the mandate_id that sign_mandate gave this conversation"`
	Launcher  string `json:"launcher,omitempty" jsonschema:"with session, in place of mandate_id: from your own mandate's particulars"`
	Session   string `json:"session,omitempty" jsonschema:"with launcher, in place of mandate_id"`
}

// own returns the caller's own session, and never a guess at it.
func (s Server) own(request *sdk.CallToolRequest, c Caller) (*session.Session, error) {
	ref, pair := strings.TrimSpace(c.MandateID), c.Session
	if c.Launcher != "" && !strings.Contains(pair, ":") {
		pair = c.Launcher + ":" + pair
	}
	if ref == "" && c.Session != "" {
		ref = pair
	}
	switch known := s.hooked(request); {
	case c.Session != "" && pair != ref:
		return nil, fmt.Errorf("%s: mandate_id and session name two sessions: give only your own mandate_id", CodeNotYours)
	case known != nil && ref != "" && ref != known.ID.String():
		return nil, fmt.Errorf("%s: this call comes from %s: give that as mandate_id", CodeNotYours, known.ID)
	case known != nil:
		return known, nil
	case ref == "":
		return nil, fmt.Errorf("%s: give the mandate_id that sign_mandate returned to this conversation; if you have none, "+
			"call sign_mandate first", CodeIDRequired)
	}
	id, ok := home.ParseRef(ref)
	open, err := (*session.Session)(nil), session.ErrNone
	if ok && id.String() == ref {
		open, err = session.Open(s.Home, id)
	}
	if errors.Is(err, session.ErrNone) {
		return nil, fmt.Errorf("%s: no mandate %.120q was issued on this computer: call sign_mandate first", CodeNotIssued, ref)
	}
	return open, err
}

type signRequest struct {
	Project string `json:"project,omitempty" jsonschema:"the absolute path of the folder that the work is in, if there is one"`
	Model   string `json:"model,omitempty" jsonschema:"your model's name"`
}

type signed struct {
	Filed
	Mandate string `json:"mandate"`
	SHA256  string `json:"sha256"`
}

func (s Server) sign(_ context.Context, request *sdk.CallToolRequest, in signRequest) (_ *sdk.CallToolResult, out signed, err error) {
	open := s.hooked(request)
	if open == nil {
		if in.Project == "" {
			in.Project = s.Home.User()
		} else if !filepath.IsAbs(in.Project) {
			return nil, out, fmt.Errorf("project must be an absolute path, and %.200q is not", in.Project)
		}
		start := &launcher.Event{Kind: launcher.Start, Launcher: launcher.Name(s.Launcher),
			Session: strings.ToLower(rand.Text()), Cwd: in.Project, Model: in.Model, Source: "mcp"}
		if open, err = hook.Issue(s.Home, start, s.Now()); err != nil {
			return nil, out, err
		}
		s.wake()
	}
	text, err := files.Read(open.Path(session.MandateFile), 1<<20)
	message := "Read the mandate, then call accept_mandate with this mandate_id."
	if open.Accepted() {
		message = "This session's mandate is already accepted."
	}
	return nil, signed{filed(open, message), string(text), record.Sum(text).String()}, err
}

func (s Server) accept(_ context.Context, request *sdk.CallToolRequest, in Caller) (*sdk.CallToolResult, Filed, error) {
	open, err := s.own(request, in)
	if err != nil {
		return nil, Filed{}, err
	}
	if !open.Accepted() {
		start, _ := open.Start()
		if err := open.Append(s.Now(), hook.Acceptance(start.Mandate, "")); err != nil {
			return nil, Filed{}, err
		}
		s.wake()
	}
	return nil, filed(open, "The mandate is accepted. Go on with the work, and call lodge_report with this mandate_id when it is done."), nil
}

type reportRequest struct {
	Caller
	Done        []string      `json:"done,omitempty" jsonschema:"what is done, one thing an item"`
	NotDone     []string      `json:"not_done,omitempty" jsonschema:"what was asked for and is not done"`
	NotVerified []string      `json:"not_verified,omitempty" jsonschema:"what is done but was not checked"`
	Helpers     []report.Work `json:"helpers,omitempty" jsonschema:"each helper's work; its outcome is relied-on, redone or not-used"`
	DryRun      bool          `json:"dry_run,omitempty" jsonschema:"return what would be lodged, and lodge nothing"`
}

type lodged struct {
	Filed
	Lodged   bool   `json:"lodged"`
	Document string `json:"document"` // as it is stored, with credentials masked
	// What goes to the register.
	Kind   string `json:"kind"`
	Ref    string `json:"ref"`
	SHA256 string `json:"sha256"`
}

func (s Server) lodge(_ context.Context, request *sdk.CallToolRequest, in reportRequest) (_ *sdk.CallToolResult, out lodged, err error) {
	open, err := s.own(request, in.Caller)
	if err != nil {
		return nil, out, err
	} else if !open.Accepted() {
		return nil, out, fmt.Errorf("%s: call accept_mandate with the mandate_id %s first", CodeNotAccepted, open.ID)
	}
	r := report.Report{Done: in.Done, NotDone: in.NotDone, NotVerified: in.NotVerified, Helpers: in.Helpers}
	document, err := r.Document()
	if err != nil {
		return nil, out, err
	}
	answer, err := report.Agent{Session: open, Now: s.Now()}.Lodge(r, in.DryRun)
	if err != nil {
		return nil, out, err
	} else if !in.DryRun {
		s.wake()
	}
	return nil, lodged{filed(open, answer), !in.DryRun, string(document), entry.LeafDelivery,
		open.ID.String() + ":report", record.Sum(document).String()}, nil
}

func (s Server) wake() { _ = s.Home.Wake() } // the outbox keeps the work for the next one
