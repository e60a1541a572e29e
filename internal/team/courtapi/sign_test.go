package courtapi

import (
	"crypto/ed25519"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// The example of RFC 9421, appendix B.2.6, under the key of B.1.4.
func TestRFC9421Ed25519Example(t *testing.T) {
	r := httptest.NewRequest(http.MethodPost, "http://example.com/foo?param=Value&Pet=dog", nil)
	r.Header.Set("Date", "Tue, 20 Apr 2021 02:07:55 GMT")
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Content-Length", "18")
	r.Header.Set("Signature-Input", `sig-b26=("date" "@method" "@path" "@authority" "content-type" "content-length");created=1618884473;keyid="test-key-ed25519"`)
	r.Header.Set("Signature", "sig-b26=:wqcAqbmYJ2ji2glfAMaRy4gruYYnx2nEFN2HN6jrnDnQCK1u02Gb04v9EDgwUPiu4A0w6vuQv5lIp5WPpBKRCw==:")
	key, err := ParseKeyID("JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs")
	if err != nil {
		t.Fatal(err)
	}
	m, err := parseMessage(r)
	if err != nil || !ed25519.Verify(key, m.base, m.signature) {
		t.Fatalf("the example does not verify: %v\n%s", err, m.base)
	}
	if _, err := Verify(r, nil, "court"); err == nil {
		t.Error("a signature that leaves the body uncovered was accepted")
	}
}

const testCourt = "bailiff/court/test"

func signed(t testing.TB, key Key) *http.Request {
	client := (&Client{URL: "http://localhost", CourtKey: testCourt + "+0+x", Signer: key}).With(HeaderInvite, "token")
	r, err := client.NewRequest(t.Context(), http.MethodPost, "/api/v1/a%2Fb?x=1", []byte("{}"))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryPartOfARequestIsSigned(t *testing.T) {
	key := NewKey()
	if s, err := Verify(signed(t, key), []byte("{}"), testCourt); err != nil || s.KeyID != KeyID(key.Public()) {
		t.Fatalf("Verify = %+v, %v", s, err)
	}
	input := func(old, replacement string) func(*http.Request) {
		return func(r *http.Request) {
			r.Header.Set("Signature-Input", strings.Replace(r.Header.Get("Signature-Input"), old, replacement, 1))
		}
	}
	for name, change := range map[string]func(*http.Request){
		"method":     func(r *http.Request) { r.Method = http.MethodPut },
		"path":       func(r *http.Request) { r.URL.RawPath = "" },
		"query":      func(r *http.Request) { r.URL.RawQuery = "x=2" },
		"invitation": func(r *http.Request) { r.Header.Set(HeaderInvite, "other") },
		"digest":     func(r *http.Request) { r.Header.Set("Content-Digest", digest([]byte("[]"))) },
		"date":       input("created=", "created=1"),
		"nonce":      input(`nonce="`, `nonce="x`),
		"key":        input(KeyID(key.Public()), KeyID(NewKey().Public())),
	} {
		r := signed(t, key)
		change(r)
		if _, err := Verify(r, []byte("{}"), testCourt); err == nil {
			t.Errorf("a request with another %s was accepted", name)
		}
	}
	if _, err := Verify(signed(t, key), []byte("[]"), testCourt); err == nil {
		t.Error("a request with another body was accepted")
	}
	if _, err := Verify(signed(t, key), []byte("{}"), "bailiff/court/other"); err == nil {
		t.Error("a request for another Court was accepted")
	}
}

func FuzzVerify(f *testing.F) {
	key := Key(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	good := signed(f, key)
	f.Add(good.Header.Get("Signature-Input"), good.Header.Get("Signature"))
	f.Add(`a=("@method";x 1);created=?1;keyid=%"a"`, `a=(1)`)
	f.Fuzz(func(t *testing.T, input, signature string) {
		r := good.Clone(t.Context())
		r.Header.Set("Signature-Input", input)
		r.Header.Set("Signature", signature)
		if s, err := Verify(r, []byte("{}"), testCourt); err == nil && s.KeyID != KeyID(key.Public()) {
			t.Errorf("accepted as %s", s.KeyID)
		}
	})
}

func FuzzParseKey(f *testing.F) {
	f.Add(NewKey().Text())
	f.Add("bailiff-private-key-v2 x")
	f.Fuzz(func(t *testing.T, text string) {
		if key, err := ParseKey("key", text); err == nil {
			if again, err := ParseKey("key", key.Text()); err != nil || !again.Public().Equal(key.Public()) {
				t.Errorf("%q does not survive being written: %v", text, err)
			}
		}
	})
}

func TestParseURL(t *testing.T) {
	for text, want := range map[string]string{
		"https://Court.Example.com/": "https://court.example.com", " court.example.com:8443\n": "https://court.example.com:8443",
		"http://127.0.0.1:8470": "http://127.0.0.1:8470", "http://localhost": "http://localhost", "http://[::1]:1": "http://[::1]:1",
		"http://court.example.com": "", "http://localhost.example.com": "", "http://localhost@example.com": "",
		"https://example.com/court": "", "ftp://localhost": "", "": "",
	} {
		if got, err := ParseURL(text); got != want || (err == nil) != (want != "") {
			t.Errorf("ParseURL(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}
