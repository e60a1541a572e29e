package sso

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"bailiff/internal/testkit"
)

func TestWhoMaySignIn(t *testing.T) {
	company := Config{Domains: []string{"@Example.com", "kin.example"}, Account: "acme", AdminGroups: []string{"platform"}, GroupsClaim: "groups"}
	google, trusting := company, company
	google.Issuer, trusting.TrustEmail = googleIssuer, true
	for _, c := range []struct {
		config       Config
		claims, want string
	}{
		{company, `"email": "Ann@EXAMPLE.com", "email_verified": true, "groups": ["all", "platform"]`, "acme true"},
		{company, `"email": "ann@example.com", "email_verified": "true", "groups": "platform"`, "acme true"},
		{company, `"email": "ann@example.com", "email_verified": true, "groups": ["platform-fans", {}]`, "acme false"},
		{company, `"email": "ann@example.com", "email_verified": true`, "acme false"},
		{company, `"email": "ann@example.com", "email_verified": false`, "has not verified"},
		{trusting, `"email": "ann@example.com", "email_verified": false`, "has not verified"},
		{company, `"email": "ann@example.com"`, "--oidc-trust-email"},
		{trusting, `"email": "ann@example.com"`, "acme false"},
		{company, `"email_verified": true`, "no usable address"},
		{company, `"email": "ann@notexample.com", "email_verified": true`, "not in a domain"},
		{company, `"email": "ann@example.com.example.org", "email_verified": true`, "not in a domain"},
		{company, `"email": "ann@example.com@example.org", "email_verified": true`, "not in a domain"},
		{company, `"email": "\u212aim@example.com", "email_verified": true`, "no usable address"},
		{company, `"email": "<boss@example.com> x@example.com", "email_verified": true`, "no usable address"},
		{google, `"email": "ann@example.com", "email_verified": true`, "not in a domain"},
		{google, `"email": "ann@example.com", "email_verified": true, "hd": "example.com"`, "acme false"},
		{Config{Account: "acme"}, `"email": "ann@example.org", "email_verified": true`, "only if invited"},
	} {
		var claims map[string]any
		testkit.Must(t, json.Unmarshal([]byte("{"+c.claims+"}"), &claims))
		id, err := c.config.identify("1", claims)
		got := cmp.Or(id.Account, "only if invited")
		if err != nil {
			got = err.Error()
		} else if id.Admin != nil {
			got += fmt.Sprint(" ", *id.Admin)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %s, want %s", c.claims, got, c.want)
		}
	}
}
