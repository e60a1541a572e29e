package web

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

const providerVariable = "BAILIFF_TEST_OIDC"

// startProvider runs npm's oidc-provider until the test ends.
func startProvider(t *testing.T, port, redirect string) {
	cmd := exec.Command("node", filepath.Join(testkit.Root(), "test", "sso", "provider.mjs"), port, redirect)
	cmd.Dir = os.Getenv(providerVariable)
	input, err := cmd.StdinPipe()
	testkit.Must(t, err)
	said, err := cmd.StderrPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	t.Cleanup(func() { _ = input.Close(); _ = cmd.Wait() })
	var all string
	for lines := bufio.NewScanner(said); lines.Scan(); all += lines.Text() + "\n" {
		if lines.Text() == "listening" {
			return
		}
	}
	t.Fatalf("the provider did not start:\n%s", all)
}

// askToJoin runs `bailiff join --approve`, and returns the link that it prints and a wait for its end.
func askToJoin(m *testkit.Machine, url string) (link string, wait func() error) {
	join := m.Command(m.User, "bailiff", "join", url, "--approve")
	said, err := join.StderrPipe()
	testkit.Must(m.T, err)
	testkit.Must(m.T, join.Start())
	m.T.Cleanup(func() { _ = join.Process.Kill() })
	line, err := bufio.NewReader(said).ReadString('\n')
	testkit.Must(m.T, err)
	return regexp.MustCompile(`http://[^\s,]+`).FindString(line), join.Wait
}

func TestSingleSignOn(t *testing.T) {
	testkit.Need(t, os.Getenv(providerVariable) != "", "the OpenID provider is absent: run `npm install` in test/sso, and set "+providerVariable+" to that folder")
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		v := newViewer(t)
		// The provider is at localhost and the Court at 127.0.0.1, which to a browser are two sites.
		_, port, _ := net.SplitHostPort(courttest.FreeAddress(t))
		s := courttest.Serve(courttest.Registrar(t, newDatabase()), "", "--oidc-issuer", "http://localhost:"+port, "--oidc-client-id", "court",
			"--oidc-client-secret", "dummy-secret", "--oidc-scope", "groups", "--oidc-admin-group", "platform,security", "--oidc-domain", "example.com")
		startProvider(t, port, s.URL+callbackPath)
		signIn := func(page, claims string) viewer {
			t.Helper()
			return v.open(page).look("sign-in-provider").press("Continue with single sign-on").fill("claims", "{"+claims+"}").press("Log in")
		}
		const ann = `"sub": "1", "email": "ann@example.com", "email_verified": true`

		link, joined := askToJoin(testkit.Installed(t), s.URL)
		signIn(link, ann+`, "groups": ["platform"]`).shows("as a machine of ann@example.com").press("Approve").shows("Approved")
		testkit.Must(t, joined())
		v.open(s.URL+"/rules").fill("rules", "no-publish").press("Save").shows("Version 1").press("Sign out")
		signIn(s.URL+"/rules", ann+`, "groups": ["sales"]`).shows("no-publish", "!Save").press("Sign out")

		for claims, refusal := range map[string]string{
			`"sub": "2", "email": "eve@example.org", "email_verified": true, "groups": ["platform"]`: "eve@example.org is not in a domain",
			`"sub": "2", "email": "bo@example.com", "email_verified": false`:                         "has not verified",
			`"sub": "2", "email": "ann@example.com", "email_verified": true`:                         "another user of the provider",
		} {
			signIn(s.URL+"/", claims).shows(refusal).open(s.URL + "/people").shows("Continue with single sign-on")
		}
		v.open(s.URL + callbackPath + "?code=x&state=y").shows("not begun in this browser")
		s.Court("revoke", "ann@example.com").Want(0)
		signIn(s.URL+"/", ann).shows("not on this Court's roll")
	})
}
