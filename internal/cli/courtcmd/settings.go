package courtcmd

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/team/clerk/retention"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/export"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/sso"
)

// mailFlags name the server that letters go through.
type mailFlags struct{ server, from string }

func (m *mailFlags) flags(cmd *cobra.Command) {
	setting(cmd, &m.server, "smtp", "BAILIFF_COURT_SMTP", "send letters through this `URL`, smtp://[user:password@]host[:port] or smtps://")
	setting(cmd, &m.from, "mail-from", "BAILIFF_COURT_MAIL_FROM", "the `address` that letters come from")
}

// mailer is nil if no server is named.
func (m *mailFlags) mailer() (court.Mailer, error) {
	if m.server == "" {
		return nil, nil
	}
	smtp, err := court.NewSMTP(m.server, m.from)
	if err != nil {
		return nil, command.Misuse("--smtp and --mail-from: %w", err)
	}
	return smtp, nil
}

// ssoFlags name the OpenID Connect provider that people sign in through.
type ssoFlags struct {
	config                       sso.Config
	scopes, adminGroups, domains string
}

func (s *ssoFlags) flags(cmd *cobra.Command) {
	c := &s.config
	for _, flag := range []struct {
		into        *string
		name, usage string
	}{
		{&c.Issuer, "issuer", "sign people in through the OpenID Connect provider at this `URL`"},
		{&c.ClientID, "client-id", "the Court's client `id` there"},
		{&c.ClientSecret, "client-secret", "its `secret`, if it has one"},
		{&s.domains, "domain", "only addresses in these `domains` sign in, and they need no invitation"},
		{&c.Account, "account", "the `account` that they join, by default \"" + roll.DefaultAccount + "\""},
		{&s.adminGroups, "admin-group", "the members of these `groups`, and nobody else, sign in as administrators"},
		{&c.GroupsClaim, "groups-claim", "the `claim` that lists a person's groups, by default groups"},
		{&s.scopes, "scope", "further `scopes` to ask for, such as groups"},
	} {
		setting(cmd, flag.into, "oidc-"+flag.name, "BAILIFF_COURT_OIDC_"+strings.ToUpper(strings.ReplaceAll(flag.name, "-", "_")), flag.usage)
	}
	cmd.Flags().BoolVar(&c.TrustEmail, "oidc-trust-email", false, "take addresses from a provider that does not say whether they are verified")
}

func commaList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// provider is nil if none is named.
func (s *ssoFlags) provider() (*sso.Provider, error) {
	c := s.config
	if c.Issuer+c.ClientID+s.domains+s.adminGroups == "" {
		return nil, nil
	}
	c.Scopes, c.AdminGroups, c.Domains = commaList(s.scopes), commaList(s.adminGroups), commaList(s.domains)
	provider, err := sso.New(c)
	if err != nil {
		return nil, command.Misuse("--oidc-issuer and --oidc-client-id: %w", err)
	}
	return provider, nil
}

// otlpFlags name the endpoint that metrics and events are sent to.
type otlpFlags struct {
	endpoint, headers string
	every             time.Duration
}

func (o *otlpFlags) flags(cmd *cobra.Command) {
	setting(cmd, &o.endpoint, "otlp", "BAILIFF_COURT_OTLP", "send metrics and events to the OTLP/HTTP receiver at this `URL`")
	setting(cmd, &o.headers, "otlp-headers", "BAILIFF_COURT_OTLP_HEADERS", "with these `headers`, as NAME=VALUE,NAME=VALUE")
	cmd.Flags().DurationVar(&o.every, "otlp-every", 30*time.Second, "how often to send them")
}

// exporter is nil if no endpoint is named.
func (o *otlpFlags) exporter() (*export.Exporter, error) {
	if o.endpoint == "" {
		return nil, nil
	} else if o.every < time.Second {
		return nil, command.Misuse("--otlp-every is at least 1s")
	}
	exporter, err := export.New(o.endpoint, o.headers, o.every)
	if err != nil {
		return nil, command.Misuse("--otlp and --otlp-headers: %w", err)
	}
	return exporter, nil
}

// retentionFlags say how long things are kept.
type retentionFlags struct{ counts, matters, machines command.Duration }

const day = 24 * time.Hour

func (r *retentionFlags) flags(cmd *cobra.Command) {
	r.counts = command.Duration(400 * day)
	flags := cmd.Flags()
	flags.Var(&r.counts, "keep-counts", "how long the fleet's daily counts and the Court's events are kept; 0 is for ever")
	flags.Var(&r.matters, "keep-matters", "how long a matter is kept once it is over; by default for ever")
	flags.Var(&r.machines, "keep-on-machines", "have machines prune a session this long after it ends; by default never")
}

func (r *retentionFlags) retention() (court.Retention, error) {
	kept := court.Retention{Counts: time.Duration(r.counts), Matters: time.Duration(r.matters), Machines: time.Duration(r.machines)}
	for _, period := range []time.Duration{kept.Counts, kept.Matters, kept.Machines} {
		if period != 0 && period < retention.MinTeamDays*day {
			return kept, command.Misuse("--keep-counts, --keep-matters and --keep-on-machines are each at least %dd, or 0 for ever", retention.MinTeamDays)
		}
	}
	return kept, nil
}
